// What a match means to the person looking at it: the words and flags that any screen shows.
// client/web/view.js is its twin, and tests/data/view_cases.json holds both to the same answers.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "ttt/v1/ttt.pb.h"

namespace ttt::view {

struct PlayerView {
  v1::Seat seat;
  std::string name;
  bool is_you;
  bool has_turn;
  std::string clock;  // Empty with no clock.
  bool is_short_of_time;
  std::string score;  // From the second match of a series on.
  std::string note;   // Such as that they are away.
};

struct MatchView {
  std::string status;
  bool is_your_turn;
  bool can_offer_rematch;
  std::string draws;
  std::vector<PlayerView> players;
  // What may come next, to follow the status: the time left for a first move, or a rematch.
  std::string prospect;
  bool can_call_off;  // The opponent is late with a first move.
};

// `age` is how long ago the state came.
MatchView view_of(const v1::Opened& opened, const v1::State& state,
                  std::chrono::milliseconds age = {});

struct RefusalView {
  enum class Effect {
    kNone,
    kNotice,    // Say so, and carry on.
    kDetached,  // The result stays on show, but nothing more can be asked.
    kDeadEnd,
  };

  Effect effect;
  std::string text;
};

RefusalView view_of(const v1::Error& error, const v1::State& state);

// A name as it is shown: "anonymous" for none, and with "[bot]" after a bot's. The name gives way
// if it all needs more than `room` characters.
std::string labelled(const std::string& name, bool is_bot, std::size_t room = 1000);

// As in "3 won, 1 drawn, 2 lost".
std::string describe(const v1::Record& record);
// A sentence on how a player has done against this opponent, in this match too. It is empty if the
// two have not met before.
std::string describe_rivalry(v1::Record earlier, const v1::Opened& opened, const v1::State& state);

// "alice (X)", or "X" for a player with no name.
std::string title_of(const v1::State& state, v1::Seat seat);

// With a capital and a full stop.
std::string as_sentence(std::string text);

}  // namespace ttt::view
