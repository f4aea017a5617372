#include "store/codec.hpp"

#include <boost/crc.hpp>
#include <openssl/sha.h>

#include "games/catalogue.hpp"
#include "store/stored.pb.h"

namespace ttt::server {
namespace {

constexpr std::size_t kLongestText = 250;  // So that a page of a list fits in a frame.
constexpr std::size_t kMostOutlines = 20'000;

template <typename Message>
Message parse(std::string_view blob, const char* what) {
  Message message;
  if (!message.ParseFromArray(blob.data(), static_cast<int>(blob.size()))) {
    throw Unreadable(std::string(what) + " is damaged");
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
  out.set_bot(player.is_bot);
  out.set_program(static_cast<std::uint32_t>(player.program));
  out.set_tag(static_cast<std::uint32_t>(player.tag));
  if (player.person != Person()) out.set_person(player.person.data(), sizeof player.person);
}

Player decode(const stored::Match::Player& in) {
  const std::optional<TokenDigest> token = digest_from(in.token_digest());
  if (!token || in.name().size() > kLongestText ||
      in.program() > static_cast<std::uint32_t>(Player::Program::kUploaded)) {
    throw Unreadable("one of its players is damaged");
  }
  return {.name = in.name(),
          .token = *token,
          .earlier_wins = in.earlier_wins(),
          .is_bot = in.bot(),
          .program = static_cast<Player::Program>(in.program()),
          .tag = Tag{in.tag()},
          .person = digest_from(in.person()).value_or(Person())};
}

std::uint32_t checksum_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string checksum_field(std::uint32_t checksum) {
  stored::Match field;
  field.set_checksum(checksum);
  return field.SerializeAsString();
}

bool has_wrong_checksum(const stored::Match& in, std::string_view blob) {
  return in.has_checksum() &&
         checksum_of(blob.substr(0, blob.rfind(checksum_field(in.checksum())))) != in.checksum();
}

bool is_possible(const stored::Match& in, const Game& game) {
  const stored::Match::Outcome& outcome = in.outcome();
  const auto is_in = [](std::uint32_t value, std::uint32_t most) {
    return value >= 1 && value <= most;
  };
  const bool has_first_player = game.seats.front() == v1::SEAT_X ? in.has_x() : in.has_o();
  // An outline has no board, and is only listed.
  const bool has_program = in.x().program() != 0 || in.o().program() != 0;
  const bool can_seat_program = in.has_x() && in.has_o() && (game.board || !game.image);
  if (has_program && !can_seat_program) return false;
  return in.id() != 0 && in.formats_after_first() < static_cast<std::uint32_t>(kNewestFormat) &&
         has_first_player && (game.seats.size() == 2 || in.has_x() != in.has_o()) &&
         (!in.has_outcome() ||
          (is_in(outcome.result(), v1::Result_MAX) && is_in(outcome.reason(), v1::Reason_MAX) &&
           outcome.detail().size() <= kLongestText));
}

// Of a match whose record and columns disagree: a checksum vouches for the record.
MatchId true_id(const MatchRow& row) {
  stored::Match in;
  const bool is_sound =
      in.ParseFromString(row.blob) && in.has_checksum() && !has_wrong_checksum(in, row.blob);
  return is_sound ? MatchId{in.id()} : row.id;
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
  out.set_rules(game.rules);
  for (const auto& [name, text] : game.files) {
    stored::Game::File& file = *out.add_files();
    file.set_name(name);
    file.set_text(text);
  }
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
  const auto in = parse<stored::Game>(blob, "its game");
  GameSource game{
      .name = in.name(),
      .manifest = in.manifest(),
      .budgets = {in.step_instructions(), in.step_display_bytes(), in.match_display_bytes()},
      .semantics = in.semantics(),
      .rules = in.rules()};
  for (const stored::Game::File& file : in.files())
    game.files.push_back({file.name(), file.text()});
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
    throw Unreadable(std::string("its game cannot be used: ") + error.what());
  }
}

std::string encode(const MatchRecord& record) {
  auto out =
      record.as_stored ? parse<stored::Match>(*record.as_stored, "its record") : stored::Match();
  out.set_id(static_cast<std::uint64_t>(record.id));
  out.set_serial(record.serial);
  out.set_initial_ms(record.clock.initial_ms);
  out.set_increment_ms(record.clock.increment_ms);
  out.set_invite(static_cast<std::uint32_t>(record.invite));
  out.set_seed(record.seed);
  out.set_formats_after_first(static_cast<std::uint32_t>(record.format) - 1);
  out.clear_readers();
  for (const Id reader : record.readers) out.add_readers(static_cast<std::uint64_t>(reader));
  out.set_open(record.is_open);
  out.set_pairs_bots(record.pairs_bots);
  out.set_hurried(record.is_hurried);
  if (record.programs_payer != Payer::kServer)
    out.set_programs_payer(static_cast<std::uint32_t>(record.programs_payer));
  out.set_host_was_away(record.was_host_away);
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
  out.clear_checksum();
  const std::string blob = out.SerializeAsString();
  return blob + checksum_field(checksum_of(blob));
}

RecordPtr decode_record(std::string_view blob, GamePtr game) {
  const auto in = parse<stored::Match>(blob, "its record");
  const bool has_later_fields = has_unknown_fields(in);
  // Only version 0.1 writes no checksum. Otherwise, a damaged tag or length has hidden it.
  const bool has_lost_checksum = has_later_fields && !in.has_checksum();
  if (has_wrong_checksum(in, blob) || has_lost_checksum || !is_possible(in, *game))
    throw Unreadable("its record is damaged");
  MatchRecord record{.id = MatchId{in.id()},
                     .serial = in.serial(),
                     .game = std::move(game),
                     .clock = {in.initial_ms(), in.increment_ms()},
                     .invite = Invite{in.invite()},
                     .is_listed = !in.unlisted(),
                     .is_open = in.open(),
                     .pairs_bots = in.pairs_bots(),
                     .was_host_away = in.host_was_away(),
                     .is_hurried = in.hurried(),
                     .seed = static_cast<lc2::Word>(in.seed()),
                     .format = static_cast<Format>(in.formats_after_first() + 1),
                     .rematch_of = MatchId{in.rematch_of()},
                     .earlier_draws = in.earlier_draws(),
                     .final_key_count = in.outcome().key_count()};
  for (const std::uint64_t reader : in.readers()) record.readers.push_back(Id{reader});
  if (in.has_programs_payer()) record.programs_payer = Payer{in.programs_payer()};
  if (in.has_x()) record.players.x = decode(in.x());
  if (in.has_o()) record.players.o = decode(in.o());
  if (in.has_outcome()) {
    record.outcome = {static_cast<v1::Result>(in.outcome().result()),
                      static_cast<v1::Reason>(in.outcome().reason()), in.outcome().detail()};
  }
  if (has_later_fields) record.as_stored = std::make_shared<const std::string>(blob);
  return std::make_shared<const MatchRecord>(std::move(record));
}

RecordPtr MatchRow::decode(Detail detail) const {
  RecordPtr record = decode_record(blob, game(detail));
  if (record->id != id || record->serial != serial || record->outcome.has_value() == is_live) {
    throw Unreadable("its record disagrees with its row");
  }
  return record;
}

void MatchRow::sort_into(std::vector<RecordPtr>& whole, std::vector<Damage>& damaged) const try {
  whole.push_back(decode());
} catch (const Unreadable& error) {
  damaged.push_back({true_id(*this), error.what()});
}

RecordPtr MatchRow::for_list() const try {
  const RecordPtr record = decode(Detail::kOutline);
  return record->is_listed ? record : nullptr;
} catch (const Unreadable&) {
  return nullptr;
}

Loaded decode_match(const MatchRow& row,
                    const std::function<std::vector<KeyRow>()>& read_keys) try {
  Loaded loaded{.record = row.decode()};
  std::vector<KeyRow> rows = read_keys();
  if (loaded.record->outcome) {
    if (rows.size() < loaded.record->final_key_count)
      throw Unreadable("some of its keys are missing");
    rows.resize(loaded.record->final_key_count);
  }
  for (const auto [position, key, thinking_ms] : rows) {
    if (position != std::ssize(loaded.keys)) throw Unreadable("some of its keys are missing");
    if (!std::in_range<std::uint8_t>(key) || !std::in_range<std::uint32_t>(thinking_ms)) {
      throw Unreadable("one of its keys is damaged");
    }
    loaded.keys.push_back({static_cast<std::uint32_t>(thinking_ms), static_cast<char>(key)});
  }
  return loaded;
} catch (const Unreadable& error) {
  return {.damage = error.what()};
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

GamePtr KnownGames::find(std::string_view digest, Detail detail) const {
  if (detail == Detail::kOutline) {
    if (const auto outline = outlines_.find(digest); outline != outlines_.end())
      return outline->second;
  }
  const auto found = by_digest_.find(digest);
  return found == by_digest_.end() ? nullptr : found->second.lock();
}

GamePtr KnownGames::add(std::string_view digest, std::string_view blob) {
  if (sha256(blob) != digest) throw Unreadable("its game is damaged");
  std::erase_if(by_digest_, [](const auto& each) { return each.second.expired(); });
  GamePtr game = decode_game(blob);
  by_digest_.insert_or_assign(std::string(digest), game);
  if (outlines_.size() == kMostOutlines) outlines_.erase(outlines_.begin());  // As good as random.
  outlines_.emplace(digest, std::make_shared<const Game>(
                                Game{.source = {.name = game->source.name}, .seats = game->seats}));
  return game;
}

}  // namespace ttt::server
