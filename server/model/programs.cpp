#include "model/programs.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lc2/text.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

using lc2::players::kLevels;

std::string key_of_seat(MatchId match, v1::Seat seat) {
  return key_of(match).append(name_of(seat));
}

}  // namespace

std::vector<std::string_view> levels_for(const Game& game) {
  std::vector<std::string_view> levels;
  if (!game.can_seat_programs()) return levels;
  std::ranges::copy_if(kLevels, std::back_inserter(levels), [&](std::string_view level) {
    return lc2::players::find_bundled_player(game.source.name, level) != nullptr;
  });
  return levels;
}

std::variant<Player, Refusal> program_player(const Game& game, std::string_view name,
                                             const Limits& limits) {
  if (!game.can_seat_programs()) {
    return Refusal{v1::ERROR_CODE_BAD_REQUEST,
                   "a program can play only a game of two whose manifest describes its board"};
  }
  if (is_upload(name)) {
    name.remove_prefix(kUploadPrefix.size());
    if (lc2::count_characters(name) > limits.name_length) {
      return Refusal{v1::ERROR_CODE_NAME_TOO_LONG,
                     fmt::format("a player's name may have at most {} characters; rename its file",
                                 limits.name_length)};
    }
    return Player{
        .name = lc2::printable(name), .is_bot = true, .program = Player::Program::kUploaded};
  }
  const std::string level = lc2::to_lower(name);
  const std::vector<std::string_view> levels = levels_for(game);
  if (std::ranges::count(levels, level) == 0) {
    return Refusal{v1::ERROR_CODE_BAD_REQUEST,
                   fmt::format("this server has no such player for that game; it has: {}",
                               fmt::join(levels, " "))};
  }
  const auto rank = std::ranges::find(kLevels, level) - kLevels.begin();
  return Player{
      .name = "LC-2 " + level, .is_bot = true, .program = static_cast<Player::Program>(1 + rank)};
}

lc2::players::ProgramPtr program_of(v1::Seat seat, const MatchRecord& record,
                                    const UploadedPlayers& uploaded) {
  const Player::Program program = record.program_in(seat);
  if (program == Player::Program::kNone) return nullptr;
  if (program == Player::Program::kUploaded) return uploaded[seat];
  return lc2::players::find_bundled_player(record.game->source.name,
                                           kLevels.at(static_cast<std::size_t>(program) - 1));
}

items::PlayerProgram to_stored(const lc2::players::PlayerProgram& player) {
  items::PlayerProgram stored;
  stored.set_origin(player.program.origin);
  stored.mutable_words()->Assign(player.program.words.begin(), player.program.words.end());
  if (const auto address = player.seed_address()) stored.set_seed_address(*address);
  return stored;
}

lc2::players::ProgramPtr from_stored(const items::PlayerProgram& stored) {
  if (std::size_t{stored.origin()} + stored.words_size() > lc2::kMemoryWords) return nullptr;
  lc2::Program program{.origin = static_cast<lc2::Word>(stored.origin())};
  program.words.assign(stored.words().begin(), stored.words().end());
  if (stored.has_seed_address())
    program.symbols.emplace(lc2::players::kSeedLabel, stored.seed_address());
  return std::make_shared<const lc2::players::PlayerProgram>(program);
}

std::vector<Item> items_for(const UploadedPlayers& uploaded, MatchId match) {
  std::vector<Item> all;
  for (const v1::Seat seat : kSeats) {
    if (!uploaded[seat]) continue;
    all.push_back(Item::of(key_of_seat(match, seat), to_stored(*uploaded[seat])));
    all.back().parent = match;
  }
  return all;
}

std::optional<UploadedPlayers> players_from(std::span<const Item> items,
                                            const MatchRecord& record) {
  UploadedPlayers uploaded;
  for (const v1::Seat seat : kSeats) {
    if (record.program_in(seat) != Player::Program::kUploaded) continue;
    const auto item = std::ranges::find(items, key_of_seat(record.id, seat), &Item::key);
    const auto stored = item == items.end() ? std::nullopt : item->as<items::PlayerProgram>();
    if (stored) uploaded[seat] = from_stored(*stored);
    if (!uploaded[seat]) return std::nullopt;
  }
  return uploaded;
}

std::size_t stored_bytes_of(const UploadedPlayers& uploaded) {
  std::size_t words = 0;
  for (const v1::Seat seat : kSeats) {
    if (uploaded[seat]) words += uploaded[seat]->program.words.size();
  }
  return words * sizeof(lc2::Word);
}

}  // namespace ttt::server
