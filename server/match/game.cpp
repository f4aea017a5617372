#include "match/game.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

#include "lc2/programs.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "ttt/v1/manifest.pb.h"

namespace ttt::server {
namespace {

struct FirstError : google::protobuf::io::ErrorCollector {
  void AddError(int line, int column, const std::string& message) override {
    if (text.empty()) text = fmt::format("line {}, column {}: {}", line + 1, column + 1, message);
  }

  std::string text;
};

v1::Manifest parse_manifest(const std::string& text) {
  v1::Manifest manifest;
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  if (!parser.ParseFromString(text, &manifest)) {
    throw std::runtime_error("the manifest is wrong at " + error.text);
  }
  return manifest;
}

template <typename Meaning>
void add_cue(std::vector<Cue<Meaning>>& cues, const std::string& text, Meaning meaning) {
  if (!text.empty()) cues.push_back({lc2::to_lower(text), meaning});
}

}  // namespace

Game::Game(GameSource from)
    : source(std::move(from)), image(std::make_shared<const lc2::Image>(source.programs)) {
  const v1::Manifest manifest = parse_manifest(source.manifest);
  for (const v1::SeatManifest& each : manifest.seats()) {
    const std::string name = lc2::to_lower(each.name());
    const v1::Seat seat = name == "x" ? v1::SEAT_X : v1::SEAT_O;
    if ((name != "x" && name != "o") || std::ranges::count(seats, seat) > 0) {
      throw std::runtime_error("the manifest's seats must be named X and O, once each");
    }
    seats.push_back(seat);
    add_cue(prompts, each.prompt(), seat);
    add_cue(results, each.wins(), win_for(seat));
  }
  if (seats.empty()) throw std::runtime_error("the manifest names no seats");
  add_cue(results, manifest.draw(), v1::RESULT_DRAW);
  quit_keys = manifest.quit_keys();
  ignored_keys = manifest.has_ignored_keys() ? manifest.ignored_keys() : " \t\n\v\f\r";
  if (manifest.seed_label().empty()) return;
  const lc2::Symbols& symbols = source.programs.back().symbols;
  const auto label = symbols.find(manifest.seed_label());
  if (label == symbols.end()) {
    throw std::runtime_error("the program has no label " + manifest.seed_label());
  }
  seed_address = label->second;
}

GamePtr make_game(std::string name, const lc2::Program& program, const Budgets& budgets,
                  std::string_view manifest) {
  if (manifest.empty()) manifest = lc2::find_bundled_game(kDefaultGame)->manifest;
  return std::make_shared<const Game>(
      GameSource{std::move(name), lc2::with_system(program), std::string(manifest), budgets});
}

Catalogue bundled_catalogue(const Budgets& budgets) {
  Catalogue catalogue;
  for (const auto& [name, program, manifest] : lc2::bundled_games()) {
    catalogue.emplace(name, make_game(std::string(name), program, budgets, manifest));
  }
  return catalogue;
}

}  // namespace ttt::server
