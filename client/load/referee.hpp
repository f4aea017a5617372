// Knows what one game of classic must show, and checks each viewer against that.
#pragma once

#include <optional>
#include <random>
#include <string>
#include <string_view>

#include "lc2/classic_model.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::load {

struct Fault {
  std::string cause;
  std::string message;
};

class Referee {
 public:
  v1::Seat mover() const { return model_.board().mover() == 'X' ? v1::SEAT_X : v1::SEAT_O; }
  bool is_over() const { return model_.is_over(); }
  std::size_t display_size() const { return expected_.size(); }

  char pick_legal_key(std::minstd_rand& random) const;
  char pick_invalid_key(std::minstd_rand& random) const;
  void press(char key) { expected_ += model_.press(key); }

  // Every viewer is held to the same bytes, so spectators see just what the players do.
  std::optional<Fault> check_display(std::size_t offset, std::string_view bytes) const;

  // For a viewer with `seen` bytes. One that is behind may rightly have an older state.
  std::optional<Fault> check_state(std::size_t seen, const v1::State& state) const;

 private:
  lc2::rules::ClassicModel model_;
  std::string expected_ = lc2::rules::ClassicModel::opening();
};

}  // namespace ttt::load
