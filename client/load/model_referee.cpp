#include "load/model_referee.hpp"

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

char ModelReferee::pick_key(std::minstd_rand& random) const {
  const std::string squares = model_.board().free_squares();
  return squares[random() % squares.size()];
}

std::optional<char> ModelReferee::pick_invalid_key(std::minstd_rand& random) const {
  std::string keys =
      "123456789"
      "0:aQ";
  std::erase_if(keys, [this](char key) { return model_.board().is_free(key); });
  return keys[random() % keys.size()];
}

std::optional<Fault> ModelReferee::check_state(std::size_t seen, const v1::State& state) {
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
