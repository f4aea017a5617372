// Reads its input as a stored record and its keys. Whatever is not refused as damage must replay.
#include "fuzz/fuzzer.hpp"
#include "games/catalogue.hpp"
#include "match/match_state.hpp"
#include "store/codec.hpp"
#include "ttt/protobuf.hpp"

void fuzz(std::string_view input) {
  using namespace ttt::server;
  static const Catalogue games = (ttt::silence_protobuf(), bundled_catalogue({}));
  const GamePtr game = games.at(input.size() % 2 == 0 ? "classic" : "solo");
  const std::string_view keys = input.substr(0, std::min<std::size_t>(input.find('\0'), 30));
  input.remove_prefix(std::min(input.size(), keys.size() + 1));

  // Its fields override those of a sound record, which is left with no checksum.
  MatchRecord sound{.id = MatchId{1}, .serial = 1, .game = game};
  sound.players[game->seats.front()].emplace();
  std::string blob = encode(sound);
  blob.replace(blob.size() - 5, 5, input);
  for (const bool is_live : {true, false}) {
    const Loaded loaded =
        decode_match({1, sound.id, is_live, blob, [&](Detail) { return GamePtr(game); }}, [&] {
          std::vector<KeyRow> rows;
          for (const char key : keys) rows.push_back({std::ssize(rows), key, key});
          return rows;
        });
    require(!loaded.record != loaded.damage.empty(), "a match is whole or damaged");
    if (!loaded.record) continue;
    MatchState match(loaded.record, {});
    match.load(loaded.keys);
    if (match.run(UINT32_MAX, {}) == MatchState::Progress::kContradicted) continue;
    ttt::v1::State state;
    match.describe({}, {}, state);
    require(decode_record(encode(*match.record()), game)->outcome == match.record()->outcome,
            "it is written back alike");
  }
}
