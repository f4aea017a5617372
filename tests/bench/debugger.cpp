// The debugger, on a program that keeps all of memory changed, which makes checkpoints largest.
#include <fstream>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "load/results.hpp"

namespace ttt::bench {
namespace {

constexpr const char* kChurner = R"(
        .ORIG x3000
AGAIN   LD    R1, FIRST
        LD    R2, COUNT
NEXT    ADD   R3, R3, #1
        STR   R3, R1, #0
        ADD   R1, R1, #1
        ADD   R2, R2, #-1
        BRnp  NEXT
        ADD   R4, R4, #1
        BRnzp AGAIN
FIRST   .FILL x3100
COUNT   .FILL xC001
        .END)";

class Session {
 public:
  explicit Session(const std::string& file)
      : process_(on_core(Core::kServer, {program("lc2"), "debug", file})) {
    seconds_for("");
  }

  double seconds_for(const std::string& commands) {
    const double before = cpu_seconds_of(process_.pid());
    process_.type(commands + "print R0\n").await_out("R0 = ");
    return cpu_seconds_of(process_.pid()) - before;
  }

  // Each from a place of its own, as the first of a series would be.
  double seconds_to_step_back(std::uint64_t from) {
    constexpr int kTries = 20;
    double total = 0;
    for (std::uint64_t at = 0; at < kTries; ++at) {
      // It arrives by running, which leaves nothing nearer than a checkpoint.
      seconds_for(fmt::format("goto {}\nbreak AGAIN\ncontinue 2\ndelete\n", from + at * 397'000));
      total += seconds_for("reverse-step\n");
    }
    return total / kTries;
  }

  double peak_mib() const {
    std::ifstream status(fmt::format("/proc/{}/status", process_.pid()));
    double kib = 0;
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    status >> kib;
    return kib / 1024;
  }

 private:
  test::Process process_;
};

}  // namespace

std::vector<Row> debugger() {
  const test::TemporaryDirectory directory;
  const std::string churner = directory.write("churn.asm", kChurner);
  const std::string sieve = TTT_SOURCE_DIR "/tests/bench/programs/sieve.asm";
  const auto m = medians([&]() -> std::vector<double> {
    const double before = cpu_seconds_of_children();
    test::Process run(on_core(Core::kServer, {program("lc2"), "run", sieve}));
    output_of(run);
    const double plain = cpu_seconds_of_children() - before;
    const double probed = Session(sieve).seconds_for("break x2000\nwatch x2001\ncontinue\n");

    Session session(churner);
    const double early = session.seconds_to_step_back(10'000'000);
    const double late = session.seconds_to_step_back(1'000'000'000);
    return {probed / plain, late / early, late * 1e6, session.peak_mib()};
  });
  return {
      {"`continue` with a breakpoint and a watch, against `lc2 run`", fmt::format("{:.2f} x", m[0]),
       "3 x", m[0] <= 3},
      {"`reverse-step` after 1,000,000,000 instructions, against 10,000,000",
       fmt::format("{:.2f} x ({})", m[1], load::format_latency(m[2])), "2 x", m[1] <= 2},
      {"The debugger's memory by then", fmt::format("{:.0f} MiB", m[3]), "256 MiB", m[3] <= 256}};
}

}  // namespace ttt::bench
