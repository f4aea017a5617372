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

std::optional<ModelReferee::Model> ModelReferee::model_of(std::string_view game) {
  if (game == "classic") return lc2::rules::ClassicModel();
  if (game == "ultimate") return lc2::rules::UltimateModel();
  if (game == "vanish") return lc2::rules::VanishModel();
  return std::nullopt;
}

ModelReferee::ModelReferee(Model model)
    : model_(std::move(model)),
      expected_(std::visit([]<typename Each>(const Each&) { return Each::opening(); }, model_)) {}

v1::Seat ModelReferee::mover() const {
  const char mark = std::visit([](const auto& model) { return model.mover(); }, model_);
  return mark == 'X' ? v1::SEAT_X : v1::SEAT_O;
}

bool ModelReferee::is_over() const {
  return std::visit([](const auto& model) { return model.is_over(); }, model_);
}

std::string ModelReferee::valid_keys() const {
  return std::visit([](const auto& model) { return model.valid_keys(); }, model_);
}

v1::Result ModelReferee::result() const {
  return result_of(std::visit([](const auto& model) { return model.standing(); }, model_));
}

char ModelReferee::pick_key(std::minstd_rand& random) const {
  const std::string keys = valid_keys();
  return keys[random() % keys.size()];
}

std::optional<char> ModelReferee::pick_invalid_key(std::minstd_rand& random) const {
  std::string keys =
      "123456789"
      "0:aQ";
  std::erase_if(keys,
                [valid = valid_keys()](char key) { return valid.find(key) != std::string::npos; });
  return keys[random() % keys.size()];
}

void ModelReferee::press(char key) {
  expected_ += std::visit([key](auto& model) { return model.press(key); }, model_);
}

std::uint32_t ModelReferee::keys_to_come(std::minstd_rand random) const {
  std::uint32_t keys = 0;
  for (ModelReferee copy = *this; !copy.is_over(); ++keys) copy.press(copy.pick_key(random));
  return keys;
}

std::optional<char> ModelReferee::key_echoed_in(std::size_t offset, std::string_view bytes) const {
  if (offset + bytes.size() <= expected_.size()) return std::nullopt;
  const char key = bytes[expected_.size() - offset];
  return valid_keys().find(key) == std::string::npos ? std::nullopt : std::optional(key);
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
  if (is_current && outcome.reason() == v1::REASON_PLAYED && outcome.result() == result()) {
    return std::nullopt;
  }
  return Fault{"wrong_result",
               fmt::format("expected {}, but got {} ({}) {}",
                           is_over() ? name_of(result()) : "play to go on",
                           name_of(outcome.result()), name_of(outcome.reason()), outcome.detail())};
}

}  // namespace ttt::load
