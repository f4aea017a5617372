// What a first build costs, beside the last release's.
#include <sys/resource.h>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"

namespace ttt::bench {
namespace {

// Its CPU seconds.
double cost_of(const Words& words) {
  const double before = cpu_seconds_of_children();
  test::Process process({.words = words, .patience = std::chrono::hours(1)});
  output_of(process);
  return cpu_seconds_of_children() - before;
}

double cost_of_building(const std::string& folder, const Words& targets) {
  Words words{"cmake", "--build", folder, "--parallel", "2", "--target"};
  words.insert(words.end(), targets.begin(), targets.end());
  return cost_of(words);
}

double cost_of_preset(const std::string& preset, const std::string& folder, const Words& targets) {
  return cost_of({"cmake", "-S", TTT_SOURCE_DIR, "--preset", preset, "-B", folder,
                  "-DTTT_BUILD_TESTS=OFF"}) +
         cost_of_building(folder, targets);
}

}  // namespace

std::vector<Row> build() {
  const test::TemporaryDirectory directory;
  const double play = cost_of_preset("play", directory.path("play"), {"ttt", "ttt-server"});
  const double all = cost_of_preset("release", directory.path("release"), {"programs"});
  // The largest of every child so far, so this measure comes first, and ours before the release's.
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const double peak_gib = static_cast<double>(usage.ru_maxrss) / (1 << 20);

  double old_play =
      cost_of({TTT_SOURCE_DIR "/deploy/toolchain/released.sh", directory.path("old")});
  old_play += cost_of_building(directory.path("old/build"), {"ttt", "ttt-server"});
  const double old_all = old_play + cost_of_building(directory.path("old/build"), {"programs"});

  const auto compared = [](double ours, double old) {
    return fmt::format("{:.2f} x version 0.1 ({:.0f} s against {:.0f} s)", ours / old, ours, old);
  };
  return {{"CPU for what `./dev play` builds (one run)", compared(play, old_play), "0.35 x",
           play <= 0.35 * old_play},
          {"CPU for `./dev build`", compared(all, old_all), "0.5 x", all <= 0.5 * old_all},
          {"Peak memory of one compiler process", fmt::format("{:.2f} GiB", peak_gib), "1.5 GiB",
           peak_gib <= 1.5}};
}

}  // namespace ttt::bench
