#include "games/catalogue.hpp"

#include <algorithm>
#include <stdexcept>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "lc2/programs.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "ttt/protobuf.hpp"
#include "ttt/v1/manifest.pb.h"

namespace ttt::server {
namespace {

constexpr std::size_t kLongestDescription = 200;

template <typename Meaning>
void add_cue(std::vector<Cue<Meaning>>& cues, const std::string& text, Meaning meaning) {
  std::string cue = lc2::to_lower(text);
  // A display has no such space, so one in a manifest came from an editor.
  for (const char* no_break : {"\xC2\xA0", "\xA0"}) boost::replace_all(cue, no_break, " ");
  if (!cue.empty()) cues.push_back({std::move(cue), meaning});
}

Game read_game(GameSource source) {
  Game game{.source = std::move(source)};
  game.image = std::make_shared<const lc2::Image>(game.source.programs, game.source.semantics);
  v1::Manifest manifest;
  if (const auto error = parse_text(game.source.manifest, manifest, UnknownFields::kRefuse)) {
    throw ManifestError(*error);
  }
  for (const v1::SeatManifest& each : manifest.seats()) {
    const std::string name = lc2::to_lower(each.name());
    const v1::Seat seat = name == "x" ? v1::SEAT_X : v1::SEAT_O;
    if ((name != "x" && name != "o") || std::ranges::count(game.seats, seat) > 0) {
      throw ManifestError("seats must be named X and O, once each");
    }
    game.seats.push_back(seat);
    add_cue(game.prompts, each.prompt(), seat);
    add_cue(game.results, each.wins(), win_for(seat));
  }
  if (game.seats.empty()) {
    throw ManifestError(R"(it names no seats; add a line such as: seats { name: "X" })");
  }
  add_cue(game.results, manifest.draw(), v1::RESULT_DRAW);
  game.description = lc2::printable(manifest.description());
  if (game.description.size() > kLongestDescription) {
    throw ManifestError(
        fmt::format("a description may have at most {} bytes", kLongestDescription));
  }
  game.quit_keys = manifest.quit_keys();
  game.ignored_keys = manifest.has_ignored_keys() ? manifest.ignored_keys() : " \t\n\v\f\r";
  if (manifest.seed_label().empty()) return game;
  const lc2::Symbols& symbols = game.source.programs.back().symbols;
  const auto label = symbols.find(manifest.seed_label());
  if (label == symbols.end()) {
    throw ManifestError("seed_label is " + manifest.seed_label() +
                        ", but the program has no such label");
  }
  game.seed_address = label->second;
  return game;
}

}  // namespace

GamePtr make_game(GameSource source) {
  return std::make_shared<const Game>(read_game(std::move(source)));
}

GamePtr make_game(std::string name, const lc2::Program& program, const Budgets& budgets,
                  std::optional<std::string_view> manifest) {
  auto game = std::make_shared<Game>(read_game(
      {std::move(name), lc2::with_system(program),
       std::string(manifest.value_or(lc2::find_bundled_game(kDefaultGame)->manifest)), budgets}));
  if (!manifest) game->description.clear();
  return game;
}

Catalogue bundled_catalogue(const Budgets& budgets) {
  Catalogue catalogue;
  for (const auto& [name, program, manifest] : lc2::bundled_games()) {
    catalogue.emplace(name, make_game(std::string(name), program, budgets, manifest));
  }
  return catalogue;
}

}  // namespace ttt::server
