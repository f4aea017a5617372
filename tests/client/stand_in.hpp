// A stand-in for the server and the network, on a fake clock. It plays classic by invite, and takes
// exactly as long as it is told to. So the true latencies of a load are known.
#pragma once

#include "load/pacer.hpp"
#include "load/report.hpp"

namespace ttt::load {

struct Planted {
  using Milliseconds = std::chrono::milliseconds;

  // For the key of that number, counted over all the matches.
  std::function<Clock::duration(std::uint64_t key)> move = [](std::uint64_t) {
    return Milliseconds(1);
  };
  Milliseconds more_for_spectators{0};
  Milliseconds connect{1};
  Milliseconds open{1};
  Milliseconds resume{1};
  Milliseconds list{1};

  // Whatever it would have sent in this time, from the start of the run, it sends at the end.
  Milliseconds stall_from{0};
  Milliseconds stall_until{0};

  std::uint64_t garbled_key = UINT64_MAX;
  std::uint64_t refused_key = UINT64_MAX;
  std::uint64_t overtaken_key = UINT64_MAX;  // By a resignation.
  std::optional<Milliseconds> interrupt_at;
};

// Runs the plan against a stand-in.
Report run_against(const Planted& planted, const Plan& plan,
                   std::vector<std::string> conditions = {});

}  // namespace ttt::load
