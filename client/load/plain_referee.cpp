#include "load/plain_referee.hpp"

#include <fmt/format.h>

#include "ttt/names.hpp"

namespace ttt::load {
namespace {

constexpr std::uint32_t kMostKeysAGame = 200;

// Ten times a server's usual limits, so that the server is the one to end a runaway.
constexpr lc2::Budget kStepBudget{.instructions = 100'000'000, .display_bytes = 320 << 10};

}  // namespace

PlainReferee::PlainReferee(std::string keys, std::optional<lc2::Machine> machine)
    : keys_(std::move(keys)), machine_(std::move(machine)) {
  if (machine_) run_machine();
}

void PlainReferee::run_machine() {
  wants_key_ = machine_->run(kStepBudget, expected_) == lc2::Stop::kWantsKey;
}

bool PlainReferee::is_long_enough() const {
  return keys_pressed_ >= kMostKeysAGame;
}

void PlainReferee::press(char key) {
  ++keys_pressed_;
  settled_.reset();
  if (!wants_key_) return;
  machine_->press(key);
  run_machine();
}

std::optional<Fault> PlainReferee::check_display(std::size_t offset, std::string_view bytes) {
  if (!machine_ && offset + bytes.size() > expected_.size())
    expected_ += bytes.substr(expected_.size() - offset);
  return compare(expected_, offset, bytes);
}

bool PlainReferee::has_seen_last_key(std::size_t /*seen*/, const v1::State& state) const {
  std::uint32_t keys = 0;
  for (const v1::Player& player : state.players()) keys += player.next_key() - 1;
  return keys == keys_pressed_;
}

std::optional<Fault> PlainReferee::check_state(std::size_t seen, const v1::State& state) {
  const v1::Outcome& outcome = state.outcome();
  if (state.has_outcome() && outcome.reason() != v1::REASON_PLAYED &&
      outcome.reason() != v1::REASON_QUIT) {
    return Fault{"wrong_result",
                 fmt::format("the match ended as {} ({}) {}", name_of(outcome.result()),
                             name_of(outcome.reason()), outcome.detail())};
  }
  if (!has_seen_last_key(seen, state) || state.phase() == v1::PHASE_WAITING) return std::nullopt;
  if (!settled_) settled_ = {expected_.size(), state.turn(), outcome.result()};
  if (seen != settled_->display_size) {
    return Fault{"wrong_byte",
                 fmt::format("expected {} bytes, but got {}", settled_->display_size, seen)};
  }
  if (outcome.result() != settled_->result)
    return Fault{"wrong_result", "two viewers got different results"};
  if (state.turn() != settled_->turn) return Fault{"wrong_turn", "two viewers got different turns"};
  return std::nullopt;
}

}  // namespace ttt::load
