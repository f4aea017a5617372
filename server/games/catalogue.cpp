#include "games/catalogue.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <google/protobuf/text_format.h>

#include "lc2/disassembler.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "ttt/protobuf.hpp"
#include "ttt/v1/manifest.pb.h"

namespace ttt::server {
namespace {

constexpr std::size_t kLongestDescription = 200;
constexpr std::size_t kLongestRules = 600;
constexpr std::size_t kLongestLabel = 32;
constexpr std::size_t kLongestCueOfUpload = 200;  // Each is looked for in all that a step prints.
constexpr std::size_t kBytesALabelHolds = 160;
constexpr std::size_t kMostManifestBytes = 64 << 10;
constexpr std::string_view kCurlyQuote =
    "this is a curly quote; a text needs straight double quotes (\")";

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
  std::size_t bytes = source.manifest.size() + source.rules.size();
  for (const SourceFile& file : source.files) bytes += file.name.size() + file.text.size();
  for (const lc2::Program& program : source.programs) {
    bytes += program.words.size() * sizeof(lc2::Word);
    for (const auto& [name, address] : program.symbols) bytes += name.size() + kBytesALabelHolds;
  }
  return bytes;
}

// What is wrong with the start of `rest`, which is outside any string.
std::optional<std::string_view> slip_at(std::string_view rest, bool starts_line, bool is_parsed) {
  // Protobuf allows ';' between fields, so it would read a line that was meant as a comment.
  if (rest.starts_with("//") || (rest.starts_with(';') && (starts_line || !is_parsed)))
    return "in a manifest, a comment starts with '#'";
  if (lc2::starts_with_curly_quote(rest)) return kCurlyQuote;
  if ((rest.front() & 0x80) != 0) return "only ASCII may stand outside quotes";
  return std::nullopt;
}

// Just past the string that opens at `at`, or npos if the line ends first.
std::size_t end_of_string(std::string_view line, std::size_t at) {
  const char quote = line[at];
  while (++at < line.size()) {
    if (line[at] == quote) return at + 1;
    if (line[at] == '\\') ++at;
  }
  return std::string_view::npos;
}

void check_line(std::string_view line, std::size_t number, bool is_parsed) {
  const auto refuse = [&](std::size_t at, std::string_view why) {
    throw ManifestError(fmt::format("{}:{}: {}", number, at + 1, why));
  };
  const std::size_t first = line.find_first_not_of(" \t");
  // One that was meant to close a string puts every later quote out of step.
  for (const char* curly : {"\u201C", "\u201D"}) {
    if (const std::size_t at = line.find(curly); !is_parsed && at != std::string_view::npos)
      refuse(at, kCurlyQuote);
  }
  for (std::size_t at = first; at < line.size();) {
    if (const auto slip = slip_at(line.substr(at), at == first, is_parsed)) refuse(at, *slip);
    at = line[at] == '"' || line[at] == '\'' ? end_of_string(line, at) : at + 1;
  }
}

// Names the slips that Protobuf's parser would explain badly, or not notice.
void check_punctuation(const std::string& text) {
  v1::Manifest unwanted;
  const std::optional<std::string> error = parse_text(text, unwanted, UnknownFields::kRefuse);
  const std::size_t wrong_line = error ? std::strtoul(error->c_str(), nullptr, 10) : 0;
  std::istringstream lines(text);
  std::string line;
  for (std::size_t number = 1; std::getline(lines, line); ++number) {
    // The parser may notice a word that is out of place only on the next line.
    check_line(line, number, number != wrong_line && number + 1 != wrong_line);
    if (number == wrong_line) return;
  }
}

v1::Manifest parse_manifest(const std::string& text) {
  v1::Manifest manifest;
  if (const auto error = parse_text(text, manifest, UnknownFields::kRefuse)) {
    throw ManifestError(*error);
  }
  return manifest;
}

std::shared_ptr<const Board> make_board(const v1::Board& description) try {
  return std::make_shared<const Board>(description);
} catch (const std::invalid_argument& error) {
  throw ManifestError(error.what());
}

// Moves the rules and the board out of the manifest. See GameSource::rules.
void set_rules_apart(GameSource& source) {
  v1::Manifest manifest = parse_manifest(source.manifest);
  if (manifest.rules().empty() && !manifest.has_board()) return;
  if (manifest.rules().size() > kLongestRules) {
    throw ManifestError(fmt::format("the rules may have at most {} bytes", kLongestRules));
  }
  v1::Rules rules;
  rules.set_text(lc2::printable(boost::replace_all_copy(manifest.rules(), "\n", " ")));
  if (manifest.has_board()) *rules.mutable_board() = make_board(manifest.board())->description();
  source.rules = rules.SerializeAsString();
  manifest.clear_rules();
  manifest.clear_board();
  google::protobuf::TextFormat::PrintToString(manifest, &source.manifest);
}

void read_board(Game& game) {
  v1::Rules rules;
  if (!rules.ParseFromString(game.source.rules)) throw ManifestError("its board is damaged");
  if (!rules.has_board()) return;
  game.board = make_board(rules.board());
  if (game.board->all_keys().find_first_of(game.ignored_keys + game.quit_keys) !=
      std::string::npos) {
    throw ManifestError(
        "a key of the board is also one of the quit_keys or ignored_keys, which "
        "are white space by default");
  }
}

Game read_game(GameSource source) {
  Game game{.source = std::move(source)};
  if (is_upload(game.source.name)) game.upload_bytes = size_of(game.source);
  for (const lc2::Program& program : game.source.programs) {
    for (const auto& [address, name] : lc2::labels_by_address(program.symbols))
      game.labels[address] = name.substr(0, kLongestLabel);
  }
  game.image = std::make_shared<const lc2::Image>(game.source.programs, game.source.semantics);
  const v1::Manifest manifest = parse_manifest(game.source.manifest);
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
  read_board(game);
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
  GameSource source{std::move(name),
                    lc2::with_system(program),
                    std::string(manifest.value_or(lc2::find_bundled_game(kDefaultGame)->manifest)),
                    budgets,
                    lc2::kSemanticsVersion,
                    std::move(files)};
  set_rules_apart(source);
  // Another solution may draw or number its squares in its own way.
  if (!manifest) source.rules.clear();
  auto game = std::make_shared<Game>(read_game(std::move(source)));
  if (!manifest) game->description.clear();
  return game;
}

std::string tidy_manifest(std::string_view bytes) {
  const std::string text = lc2::decode_text(bytes);
  if (const auto why = lc2::why_not_plain_text(text)) throw ManifestError(std::string(*why));
  if (text.size() > kMostManifestBytes) {
    throw ManifestError(
        fmt::format("a manifest may have at most {} KiB", kMostManifestBytes >> 10));
  }
  std::string tidy = lc2::tidy_settings(text);
  check_punctuation(tidy);
  return tidy;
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
