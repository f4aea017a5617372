#include "simulation/contest.hpp"

#include "ttt/names.hpp"

namespace ttt::simulation {

using namespace server;

void Contest::audit() {
  if (rumours_.event.empty()) return;
  const Id event = *parse_id(rumours_.event);
  std::set<Tag> playing;
  for (const RecordPtr& record : servers_.store().read_index().live) {
    if (record->event() != event || rumours_.damaged.contains(to_string(record->id))) continue;
    for (const v1::Seat seat : kSeats)
      require(playing.insert(record->players[seat]->tag).second,
              "nobody is in two of an event's matches at once");
  }
  const Serial now = servers_.now().time_since_epoch() / std::chrono::microseconds(1);
  for (const RecordPtr& record : servers_.store().endings()) {
    if (record->event() == event) first_seen_ended_.try_emplace(record->id, now);
  }
}

void Contest::audit_standings() {
  const v1::Event& shown = rumours_.final_standings.value();
  std::map<MatchId, items::EventGame> games;
  for (const Item& item :
       servers_.store().read_items(ItemsOfParent{*parse_id(shown.event()), "EventGame"})) {
    const items::EventGame game = item.as<items::EventGame>().value();
    games[MatchId{game.match()}] = game;
  }
  for (const auto& [match, time] : first_seen_ended_) {
    require(time / 1000 >= shown.ends_unix_ms() || games.contains(match),
            "an event counts each game that ends in time");
  }

  std::map<std::string, std::uint32_t> points;
  std::set<std::pair<Tag, Tag>> fixtures;
  for (const auto& [match, game] : games) {
    const RecordPtr record = servers_.store().record_of(match);
    require(record && record->outcome, "an event counts only games that have ended");
    fixtures.emplace(record->players.x->tag, record->players.o->tag);
    const v1::Result result = record->outcome->result;
    const PerSeat<bool> absent{game.x_absent(), game.o_absent()};
    require(result == v1::RESULT_NONE || !(absent.x || absent.o),
            "nobody is absent from a game with a result");
    for (const v1::Seat seat : kSeats) {
      const bool has_won = result == win_for(seat) || (absent[opponent_of(seat)] && !absent[seat]);
      points[to_string(record->players[seat]->tag)] +=
          has_won ? 2 : static_cast<int>(result == v1::RESULT_DRAW);
    }
  }
  for (const v1::Standing& row : shown.standings())
    require(row.points() == points[row.tag()], "each of an event's results counts exactly once");
  if (shown.arena_ms() == 0 && rumours_.damaged.empty()) {
    const std::size_t all = std::size_t{shown.entrants()} * (shown.entrants() - 1);
    require(games.size() == all && fixtures.size() == all, "a round robin has each game once");
  }
  counts_.event_games += games.size();
}

}  // namespace ttt::simulation
