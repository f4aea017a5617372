// Knows no rules. It presses keys at random, and holds the display to that of a local machine if it
// has one, or else to what the first viewer was shown. All must agree on each turn and result.
#pragma once

#include "lc2/machine.hpp"
#include "load/referee.hpp"

namespace ttt::load {

class PlainReferee final : public Referee {
 public:
  PlainReferee(std::string keys, std::optional<lc2::Machine> machine);

  const char* basis() const override { return machine_ ? "program" : "viewers"; }
  v1::Seat mover() const override { return settled_->turn; }
  bool is_over() const override { return settled_->result != v1::RESULT_UNSPECIFIED; }
  bool is_long_enough() const override;

  char pick_key(std::minstd_rand& random) const override { return keys_[random() % keys_.size()]; }
  void press(char key) override;

  std::optional<Fault> check_display(std::size_t offset, std::string_view bytes) override;
  std::optional<Fault> check_state(std::size_t seen, const v1::State& state) override;
  bool has_seen_last_key(std::size_t seen, const v1::State& state) const override;

 private:
  // What the first viewer to see the last key saw.
  struct Settled {
    std::size_t display_size;
    v1::Seat turn;
    v1::Result result;
  };

  void run_machine();

  std::string keys_;
  std::optional<lc2::Machine> machine_;
  bool wants_key_ = false;
  std::string expected_;
  std::uint32_t keys_pressed_ = 0;
  std::optional<Settled> settled_;
};

}  // namespace ttt::load
