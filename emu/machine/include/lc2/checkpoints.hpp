// Copies of a deterministic run, from which any point of it is a short replay away. When they
// outgrow their room every second one goes, and later ones are taken twice as far apart.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lc2 {

// `State::bytes()` is what one owns, besides itself.
template <typename State>
class Checkpoints {
 public:
  // `spacing` is in any measure of progress that starts at 0 and only grows.
  Checkpoints(std::uint64_t spacing, std::size_t most_bytes)
      : spacing_(spacing), most_bytes_(most_bytes) {}

  bool is_due(std::uint64_t progress) const { return progress >= last_progress_ + spacing_; }
  std::size_t bytes() const { return bytes_; }

  void add(std::uint64_t progress, State state) {
    last_progress_ = progress;
    keep(std::move(state));
    if (bytes_ > most_bytes_) thin_out();
  }

  // The last for which `is_early_enough` holds, or null. It must hold for all before that one.
  const State* latest(const auto& is_early_enough) const {
    const auto after = std::ranges::partition_point(states_, is_early_enough);
    return after == states_.begin() ? nullptr : &after[-1];
  }

  // For when the run turns out differently from `progress` on.
  void keep_only(const auto& is_early_enough, std::uint64_t progress) {
    for (; !states_.empty() && !is_early_enough(states_.back()); states_.pop_back())
      bytes_ -= sizeof(State) + states_.back().bytes();
    last_progress_ = std::min(last_progress_, progress);
  }

 private:
  void keep(State state) {
    bytes_ += sizeof(State) + state.bytes();
    states_.push_back(std::move(state));
  }

  void thin_out() {
    std::vector<State> all;
    all.swap(states_);
    bytes_ = 0;
    spacing_ *= 2;
    for (std::size_t at = 1; at < all.size(); at += 2) keep(std::move(all[at]));
  }

  std::vector<State> states_;
  std::uint64_t spacing_;
  std::uint64_t last_progress_ = 0;
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
};

}  // namespace lc2
