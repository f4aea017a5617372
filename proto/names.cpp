#include "ttt/names.hpp"

#include <cctype>

namespace ttt {
namespace {

std::string without_prefix(std::string name, std::string_view prefix) {
  if (name.empty()) return "unknown";  // From a newer peer.
  name.erase(0, prefix.size());
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

}  // namespace

std::string_view name_of(v1::Seat seat) {
  return name_of(seat == v1::SEAT_UNSPECIFIED ? v1::RESULT_NONE : win_for(seat));
}

std::string_view name_of(v1::Result result) {
  switch (result) {
    case v1::RESULT_X: return "X";
    case v1::RESULT_O: return "O";
    case v1::RESULT_DRAW: return "draw";
    default: return "none";
  }
}

std::string name_of(v1::Reason reason) {
  return without_prefix(v1::Reason_Name(reason), "REASON_");
}

std::string name_of(v1::Phase phase) {
  return without_prefix(v1::Phase_Name(phase), "PHASE_");
}

std::string name_of(v1::ErrorCode code) {
  return without_prefix(v1::ErrorCode_Name(code), "ERROR_CODE_");
}

const v1::Player* find_player(const v1::State& state, v1::Seat seat) {
  for (const v1::Player& player : state.players()) {
    if (player.seat() == seat) return &player;
  }
  return nullptr;
}

}  // namespace ttt
