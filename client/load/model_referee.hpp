// Knows the rules of classic, and so every byte, turn and result that a game of it must show.
#pragma once

#include "lc2/classic_model.hpp"
#include "load/referee.hpp"

namespace ttt::load {

class ModelReferee final : public Referee {
 public:
  const char* basis() const override { return "model"; }
  v1::Seat mover() const override {
    return model_.board().mover() == 'X' ? v1::SEAT_X : v1::SEAT_O;
  }
  bool is_over() const override { return model_.is_over(); }

  char pick_key(std::minstd_rand& random) const override;
  std::optional<char> pick_invalid_key(std::minstd_rand& random) const override;
  void press(char key) override { expected_ += model_.press(key); }

  std::optional<Fault> check_display(std::size_t offset, std::string_view bytes) override {
    return compare(expected_, offset, bytes);
  }
  std::optional<Fault> check_state(std::size_t seen, const v1::State& state) override;
  bool has_seen_last_key(std::size_t seen, const v1::State& /*state*/) const override {
    return seen == expected_.size();
  }

 private:
  lc2::rules::ClassicModel model_;
  std::string expected_ = lc2::rules::ClassicModel::opening();
};

}  // namespace ttt::load
