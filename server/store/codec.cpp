#include "store/codec.hpp"

#include <openssl/sha.h>

#include "games/catalogue.hpp"
#include "store/store.hpp"
#include "store/stored.pb.h"

namespace ttt::server {
namespace {

template <typename Message>
Message parse(std::string_view blob) {
  Message message;
  if (!message.ParseFromArray(blob.data(), static_cast<int>(blob.size()))) {
    throw Unreadable("a stored " + std::string(message.GetTypeName()) + " is damaged");
  }
  return message;
}

// A later release may have added fields. They must be there still when this one has written it
// again.
template <typename Message>
bool has_unknown_fields(Message message) {
  const std::size_t size = message.ByteSizeLong();
  message.DiscardUnknownFields();
  return message.ByteSizeLong() != size;
}

void encode(const Player& player, stored::Match::Player& out) {
  out.set_name(player.name);
  out.set_token_digest(player.token.data(), sizeof player.token);
  out.set_earlier_wins(player.earlier_wins);
}

Player decode(const stored::Match::Player& in) {
  const std::optional<TokenDigest> token = digest_from(in.token_digest());
  if (!token) throw Unreadable("a stored player is damaged");
  return {in.name(), *token, in.earlier_wins()};
}

}  // namespace

std::string encode(const GameSource& game) {
  if (!game.as_stored.empty()) return game.as_stored;
  stored::Game out;
  out.set_name(game.name);
  out.set_manifest(game.manifest);
  out.set_step_instructions(game.budgets.step_instructions);
  out.set_step_display_bytes(game.budgets.step_display_bytes);
  out.set_match_display_bytes(game.budgets.match_display_bytes);
  out.set_semantics(game.semantics);
  for (const lc2::Program& program : game.programs) {
    stored::Game::Program& each = *out.add_programs();
    each.set_origin(program.origin);
    each.mutable_words()->Assign(program.words.begin(), program.words.end());
    for (const auto& [name, address] : program.symbols) {
      stored::Game::Symbol& symbol = *each.add_symbols();
      symbol.set_name(name);
      symbol.set_address(address);
    }
  }
  return out.SerializeAsString();
}

GamePtr decode_game(std::string_view blob) {
  const auto in = parse<stored::Game>(blob);
  if (in.semantics() != lc2::kSemanticsVersion) {
    throw Unreadable("a stored game needs version " + std::to_string(in.semantics()) +
                     " of the machine");
  }
  GameSource game{
      .name = in.name(),
      .manifest = in.manifest(),
      .budgets = {in.step_instructions(), in.step_display_bytes(), in.match_display_bytes()}};
  for (const stored::Game::Program& each : in.programs()) {
    lc2::Program& program = game.programs.emplace_back();
    program.origin = static_cast<lc2::Word>(each.origin());
    program.words.assign(each.words().begin(), each.words().end());
    for (const auto& symbol : each.symbols()) {
      program.symbols.emplace(symbol.name(), symbol.address());
    }
  }
  if (has_unknown_fields(in)) game.as_stored = blob;
  try {
    return make_game(std::move(game));
  } catch (const std::exception& error) {
    throw Unreadable(std::string("a stored game is damaged: ") + error.what());
  }
}

std::string encode(const MatchRecord& record) {
  auto out = record.as_stored ? parse<stored::Match>(*record.as_stored) : stored::Match();
  out.set_id(static_cast<std::uint64_t>(record.id));
  out.set_serial(record.serial);
  out.set_initial_ms(record.clock.initial_ms);
  out.set_increment_ms(record.clock.increment_ms);
  out.set_invite(static_cast<std::uint32_t>(record.invite));
  out.set_seed(record.seed);
  out.set_unlisted(!record.is_listed);
  out.set_rematch_of(static_cast<std::uint64_t>(record.rematch_of));
  out.set_earlier_draws(record.earlier_draws);
  if (record.players.x) encode(*record.players.x, *out.mutable_x());
  if (record.players.o) encode(*record.players.o, *out.mutable_o());
  if (record.outcome) {
    stored::Match::Outcome& outcome = *out.mutable_outcome();
    outcome.set_result(record.outcome->result);
    outcome.set_reason(record.outcome->reason);
    outcome.set_detail(record.outcome->detail);
    outcome.set_key_count(record.final_key_count);
  }
  return out.SerializeAsString();
}

RecordPtr decode_record(std::string_view blob, GamePtr game) {
  const auto in = parse<stored::Match>(blob);
  MatchRecord record{.id = MatchId{in.id()},
                     .serial = in.serial(),
                     .game = std::move(game),
                     .clock = {in.initial_ms(), in.increment_ms()},
                     .invite = Invite{in.invite()},
                     .is_listed = !in.unlisted(),
                     .seed = static_cast<lc2::Word>(in.seed()),
                     .rematch_of = MatchId{in.rematch_of()},
                     .earlier_draws = in.earlier_draws(),
                     .final_key_count = in.outcome().key_count()};
  if (in.has_x()) record.players.x = decode(in.x());
  if (in.has_o()) record.players.o = decode(in.o());
  if (in.has_outcome()) {
    record.outcome = {static_cast<v1::Result>(in.outcome().result()),
                      static_cast<v1::Reason>(in.outcome().reason()), in.outcome().detail()};
  }
  if (has_unknown_fields(in)) record.as_stored = std::make_shared<const std::string>(blob);
  return std::make_shared<const MatchRecord>(std::move(record));
}

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

KnownGames::KnownGames(const Catalogue& hosted) {
  for (const auto& [name, game] : hosted) by_digest_.emplace(sha256(encode(game->source)), game);
}

GamePtr KnownGames::find(std::string_view digest) const {
  const auto found = by_digest_.find(digest);
  return found == by_digest_.end() ? nullptr : found->second;
}

const GamePtr& KnownGames::add(std::string_view digest, std::string_view blob) {
  if (sha256(blob) != digest) throw Unreadable("a stored game is damaged");
  const auto known = by_digest_.find(digest);
  return known != by_digest_.end() ? known->second
                                   : by_digest_.emplace(digest, decode_game(blob)).first->second;
}

}  // namespace ttt::server
