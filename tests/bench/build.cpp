// What a first build costs, beside the last release's.
#include <sys/resource.h>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"

namespace ttt::bench {
namespace {

constexpr const char* kLastRelease = "eff4b64";
constexpr double kHighestBuildRatio = 1.15;

// Its CPU seconds.
double cost_of(const Words& words) {
  const double before = cpu_seconds_of_children();
  test::Process process({.words = words, .patience = std::chrono::hours(1)});
  output_of(process);
  return cpu_seconds_of_children() - before;
}

double cost_of_preset(const std::string& source, const std::string& preset,
                      const std::string& folder, const Words& targets) {
  const double configuring =
      cost_of({"cmake", "-S", source, "--preset", preset, "-B", folder, "-DTTT_BUILD_TESTS=OFF",
               std::string("-DBoost_ROOT=") + TTT_SOURCE_DIR "/build/boost"});
  Words words{"cmake", "--build", folder, "--parallel", "2", "--target"};
  words.insert(words.end(), targets.begin(), targets.end());
  return configuring + cost_of(words);
}

}  // namespace

std::vector<Row> build() {
  const test::TemporaryDirectory directory;
  const double play =
      cost_of_preset(TTT_SOURCE_DIR, "play", directory.path("play"), {"ttt", "ttt-server"});
  const double all =
      cost_of_preset(TTT_SOURCE_DIR, "release", directory.path("release"), {"programs"});
  // The largest of every child so far, so this measure comes first, and ours before the release's.
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const double peak_gib = static_cast<double>(usage.ru_maxrss) / (1 << 20);

  const std::string old = directory.path("old");
  cost_of({TTT_SOURCE_DIR "/deploy/toolchain/released.sh", kLastRelease, old});
  const double old_play =
      cost_of_preset(old, "play", directory.path("old_play"), {"ttt", "ttt-server"});
  const double old_all =
      cost_of_preset(old, "release", directory.path("old_release"), {"programs"});

  const auto compared = [](std::string what, double ours, double theirs) {
    return Row{std::move(what),
               fmt::format("{:.2f} x version 0.2 ({:.0f} s against {:.0f} s)", ours / theirs, ours,
                           theirs),
               fmt::format("{} x", kHighestBuildRatio), ours <= kHighestBuildRatio * theirs};
  };
  return {compared("CPU for what `./dev play` builds (one run)", play, old_play),
          compared("CPU for `./dev build`", all, old_all),
          {"Peak memory of one compiler process", fmt::format("{:.2f} GiB", peak_gib), "1.5 GiB",
           peak_gib <= 1.5}};
}

}  // namespace ttt::bench
