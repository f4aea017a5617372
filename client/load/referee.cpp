#include "load/referee.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "ttt/names.hpp"

namespace ttt::load {
namespace {

v1::Result result_of(lc2::rules::Standing standing) {
  switch (standing) {
    case lc2::rules::Standing::kXWon: return v1::RESULT_X;
    case lc2::rules::Standing::kOWon: return v1::RESULT_O;
    case lc2::rules::Standing::kDrawn: return v1::RESULT_DRAW;
    case lc2::rules::Standing::kInProgress: break;
  }
  return v1::RESULT_UNSPECIFIED;
}

}  // namespace

char Referee::pick_legal_key(std::minstd_rand& random) const {
  const std::string squares = model_.board().free_squares();
  return squares[random() % squares.size()];
}

char Referee::pick_invalid_key(std::minstd_rand& random) const {
  std::string keys =
      "123456789"
      "0:aQ";
  std::erase_if(keys, [this](char key) { return model_.board().is_free(key); });
  return keys[random() % keys.size()];
}

std::optional<Fault> Referee::check_display(std::size_t offset, std::string_view bytes) const {
  const std::string_view expected = std::string_view(expected_).substr(offset);
  if (expected.starts_with(bytes)) return std::nullopt;
  const std::size_t at = std::ranges::mismatch(bytes, expected).in1 - bytes.begin();
  return Fault{"wrong_byte", fmt::format("at byte {}, expected {:?} but got {:?}", offset + at,
                                         expected.substr(at, 20), bytes.substr(at, 20))};
}

std::optional<Fault> Referee::check_state(std::size_t seen, const v1::State& state) const {
  const bool is_current = seen == expected_.size();
  if (!state.has_outcome() && !(is_current && is_over())) {
    if (!is_current || state.phase() == v1::PHASE_WAITING || state.turn() == mover()) {
      return std::nullopt;
    }
    return Fault{"wrong_turn", fmt::format("the keyboard went to {}, not {}", name_of(state.turn()),
                                           name_of(mover()))};
  }
  const v1::Outcome& outcome = state.outcome();
  if (is_current && outcome.reason() == v1::REASON_PLAYED &&
      outcome.result() == result_of(model_.board().standing())) {
    return std::nullopt;
  }
  return Fault{
      "wrong_result",
      fmt::format("expected {}, but got {} ({}) {}",
                  is_over() ? name_of(result_of(model_.board().standing())) : "play to go on",
                  name_of(outcome.result()), name_of(outcome.reason()), outcome.detail())};
}

}  // namespace ttt::load
