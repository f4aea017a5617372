// tests/browser/view.test.mjs holds the page to the same cases. Each names only what it is about.
#include <nlohmann/json.hpp>

#include <gtest/gtest.h>

#include "lc2/files.hpp"
#include "ttt/json.hpp"
#include "view/match_view.hpp"

namespace ttt::view {
namespace {

using nlohmann::json;

json view_after(const json& frames, std::chrono::milliseconds age) {
  v1::Opened opened;
  v1::State state;
  json refusal;
  for (const json& text : frames) {
    v1::ServerFrame frame;
    EXPECT_TRUE(parse_json(text.dump(), frame));
    if (frame.has_opened()) opened = frame.opened();
    if (frame.has_update()) state = frame.update().state();
    if (!frame.has_error()) continue;
    constexpr std::array kEffects{"none", "notice", "detached", "deadEnd"};
    const RefusalView seen = view_of(frame.error(), state);
    refusal = {{"effect", kEffects.at(static_cast<std::size_t>(seen.effect))}, {"text", seen.text}};
  }
  const MatchView view = view_of(opened, state, age);
  json all{{"status", view.status},
           {"isYourTurn", view.is_your_turn},
           {"canOfferRematch", view.can_offer_rematch},
           {"draws", view.draws},
           {"refusal", refusal}};
  for (const PlayerView& player : view.players) {
    all["players"].push_back({{"seat", v1::Seat_Name(player.seat)},
                              {"name", player.name},
                              {"isYou", player.is_you},
                              {"hasTurn", player.has_turn},
                              {"clock", player.clock},
                              {"isShortOfTime", player.is_short_of_time},
                              {"score", player.score},
                              {"note", player.note}});
  }
  return all;
}

TEST(Views, PassTheSharedCases) {
  const json cases = json::parse(lc2::read_file(TTT_SOURCE_DIR "/tests/data/view_cases.json"));
  ASSERT_FALSE(cases.empty());
  for (const json& each : cases) {
    const json actual =
        view_after(each["frames"], std::chrono::milliseconds(each.value("ageMs", 0)));
    const json wanted = each["view"].flatten();
    for (const auto& [path, value] : wanted.items()) {
      if (value.is_null()) continue;  // A player that the case is not about.
      EXPECT_EQ(actual.at(json::json_pointer(path)), value) << each["name"] << path;
    }
  }
}

TEST(Views, CountDownAFirstMoveAndLetOnlyTheOneWhoWaitsCallItOff) {
  using std::chrono::seconds;
  v1::State state;
  ASSERT_TRUE(parse_json(R"({"phase": "PHASE_PLAYING", "turn": "SEAT_X",
      "first_move": {"left_ms": 90000, "call_off_in_ms": 60000},
      "players": [{"seat": "SEAT_X", "away": true, "forfeit_in_ms": 50000}, {"seat": "SEAT_O"}]})",
                         state));
  const auto view_for = [&](v1::Seat seat, seconds age) {
    v1::Opened opened;
    opened.set_seat(seat);
    return view_of(opened, state, age);
  };
  EXPECT_EQ(view_for(v1::SEAT_X, seconds(1)).prospect,
            "You have 1:29 to make a first move, or the match ends with no result.");
  EXPECT_EQ(view_for(v1::SEAT_O, seconds(45)).prospect,
            "X has 45 s to make a first move, or the match ends with no result.");
  EXPECT_EQ(view_for(v1::SEAT_O, seconds(45)).players[0].note, "away, no result in 5 s");
  EXPECT_FALSE(view_for(v1::SEAT_O, seconds(59)).can_call_off);
  EXPECT_TRUE(view_for(v1::SEAT_O, seconds(60)).can_call_off);
  EXPECT_FALSE(view_for(v1::SEAT_X, seconds(60)).can_call_off);
  EXPECT_FALSE(view_for(v1::SEAT_UNSPECIFIED, seconds(60)).can_call_off);
}

TEST(Views, SayWhoWantsARematch) {
  v1::State state;
  ASSERT_TRUE(parse_json(R"({"outcome": {"result": "RESULT_DRAW"}, "players": [{"seat": "SEAT_X"},
                             {"seat": "SEAT_O", "name": "bob", "wants_rematch": true}]})",
                         state));
  v1::Opened opened;
  opened.set_seat(v1::SEAT_X);
  EXPECT_EQ(view_of(opened, state).prospect, "bob (O) wants a rematch.");
  opened.set_seat(v1::SEAT_O);
  EXPECT_EQ(view_of(opened, state).prospect, "You have asked for a rematch.");
}

}  // namespace
}  // namespace ttt::view
