#include "games/catalogue.hpp"

#include <algorithm>
#include <stdexcept>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "lc2/disassembler.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "ttt/protobuf.hpp"
#include "ttt/v1/manifest.pb.h"

namespace ttt::server {
namespace {

constexpr std::size_t kLongestDescription = 200;
constexpr std::size_t kLongestLabel = 32;
constexpr std::size_t kLongestCueOfUpload = 200;  // Each is looked for in all that a step prints.
constexpr std::size_t kBytesALabelHolds = 160;
constexpr std::size_t kMostManifestBytes = 64 << 10;

template <typename Meaning>
void add_cue(std::vector<Cue<Meaning>>& cues, const std::string& text, Meaning meaning) {
  std::string cue = lc2::to_lower(text);
  // A display has no such space, so one in a manifest came from an editor.
  for (const char* no_break : {"\xC2\xA0", "\xA0"}) boost::replace_all(cue, no_break, " ");
  if (!cue.empty()) cues.push_back({std::move(cue), meaning});
}

std::string without_repeats(std::string_view keys) {
  std::string distinct;
  for (const char key : keys) {
    if (distinct.find(key) == std::string::npos) distinct += key;
  }
  return distinct;
}

std::size_t size_of(const GameSource& source) {
  std::size_t bytes = source.manifest.size();
  for (const SourceFile& file : source.files) bytes += file.name.size() + file.text.size();
  for (const lc2::Program& program : source.programs) {
    bytes += program.words.size() * sizeof(lc2::Word);
    for (const auto& [name, address] : program.symbols) bytes += name.size() + kBytesALabelHolds;
  }
  return bytes;
}

Game read_game(GameSource source) {
  Game game{.source = std::move(source)};
  if (is_upload(game.source.name)) game.upload_bytes = size_of(game.source);
  for (const lc2::Program& program : game.source.programs) {
    for (const auto& [address, name] : lc2::labels_by_address(program.symbols))
      game.labels[address] = name.substr(0, kLongestLabel);
  }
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
  const auto is_long = [](const auto& cue) { return cue.text.size() > kLongestCueOfUpload; };
  if (game.is_upload() &&
      (std::ranges::any_of(game.prompts, is_long) || std::ranges::any_of(game.results, is_long))) {
    throw ManifestError(
        fmt::format("a prompt or a result may have at most {} bytes", kLongestCueOfUpload));
  }
  game.description = lc2::printable(manifest.description());
  if (game.description.size() > kLongestDescription) {
    throw ManifestError(
        fmt::format("a description may have at most {} bytes", kLongestDescription));
  }
  game.quit_keys = without_repeats(manifest.quit_keys());
  game.ignored_keys =
      manifest.has_ignored_keys() ? without_repeats(manifest.ignored_keys()) : " \t\n\v\f\r";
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
                  std::optional<std::string_view> manifest, std::vector<SourceFile> files) {
  auto game = std::make_shared<Game>(
      read_game({std::move(name), lc2::with_system(program),
                 std::string(manifest.value_or(lc2::find_bundled_game(kDefaultGame)->manifest)),
                 budgets, lc2::kSemanticsVersion, std::move(files)}));
  if (!manifest) game->description.clear();
  return game;
}

std::string tidy_manifest(std::string_view bytes) {
  const std::string text = lc2::decode_text(bytes);
  if (text.size() <= kMostManifestBytes) return lc2::tidy_settings(text);
  throw ManifestError(fmt::format("a manifest may have at most {} KiB", kMostManifestBytes >> 10));
}

std::string ManifestError::in_file(std::string_view name) const {
  const bool has_place = std::isdigit(static_cast<unsigned char>(*what())) != 0;
  return fmt::format("{}:{}{}", name, has_place ? "" : " ", what());
}

Catalogue bundled_catalogue(const Budgets& budgets) {
  Catalogue catalogue;
  for (const auto& [name, program, manifest] : lc2::bundled_games()) {
    catalogue.emplace(name, make_game(std::string(name), program, budgets, manifest));
  }
  return catalogue;
}

}  // namespace ttt::server
