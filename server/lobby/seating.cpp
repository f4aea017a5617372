// How the lobby finds or makes a match for someone who asks for a seat.
#include <algorithm>

#include "lobby/lobby.hpp"
#include "model/assert.hpp"

namespace ttt::server {

void Lobby::open(SeatRequest& request) {
  if (request.kind == SeatRequest::Kind::kWatch) return join(request);
  if (request.has_bot_or_open_seat() && context_.format < Format::kVersion03) {
    return context_.outbox.refuse_channel(request.reply_to, needs_upgrade("a bot or an open seat"));
  }
  // An older node would end the match without bringing the person's list up to date.
  if (context_.format < Format::kVersion03) request.player.person = {};
  if (request.player.person != Person()) request.player.tag = tags_.of(request.player.person);
  const auto* known = index_.find(request.player.token);
  if (const auto* partner = known != nullptr ? partner_for_returning(*known) : nullptr) {
    send_to_free_seat(partner->record().id, request);  // The match left behind expires.
  } else if (known != nullptr) {
    context_.outbox.to_match(known->record().id, Enter{std::move(request)});
  } else if (request.kind == SeatRequest::Kind::kJoin) {
    join(request);
  } else {
    pair_or_create(request);
  }
}

// Someone who asked while this player was away from the queue began waiting separately.
const MatchIndex::Entry* Lobby::partner_for_returning(const MatchIndex::Entry& own) const {
  const MatchRecord& record = own.record();
  const bool was_away_from_queue =
      record.waits_to_be_paired() && !own.report.is_first_player_there && !own.is_seat_promised;
  return was_away_from_queue ? index_.find_waiting(*record.game, record.clock, record.pairs_bots)
                             : nullptr;
}

// Makes room for one more match. An address that is at its limit gives up one that it has left.
std::optional<v1::ErrorCode> Lobby::make_room(Payer payer) {
  if (index_.live_count() >= context_.limits.matches) return v1::ERROR_CODE_TOO_MANY_MATCHES;
  if (index_.live_count(payer) < context_.limits.matches_per_address) return std::nullopt;
  const auto* abandoned = index_.find_abandoned(payer);
  if (abandoned == nullptr) return v1::ERROR_CODE_TOO_MANY_MATCHES_FROM_ADDRESS;
  context_.outbox.to_match(abandoned->record().id, End{End::Cause::kGaveWay});
  index_.disown(abandoned->record().id);
  return std::nullopt;
}

void Lobby::join(SeatRequest& request) {
  const auto refuse = [&](v1::ErrorCode code) {
    context_.outbox.refuse_channel(request.reply_to, {code});
  };
  const Payer payer = request.reply_to.payer;
  if (!context_.ledger.may_guess(payer)) return refuse(v1::ERROR_CODE_TOO_MANY_GUESSES);
  const auto* entry = index_.find(request.invite);
  if (entry == nullptr) {
    context_.ledger.count_wrong_guess(payer);
    return refuse(v1::ERROR_CODE_UNKNOWN_INVITE);
  }
  if (entry->is_set_aside) return refuse(v1::ERROR_CODE_MATCH_DAMAGED);
  if (request.kind == SeatRequest::Kind::kWatch &&
      (entry->record().is_listed || entry->record().phase() == v1::PHASE_WAITING)) {
    return context_.outbox.to_match(entry->record().id, Attach{request.reply_to});
  }
  if (entry->is_seat_promised || entry->record().has_opponents()) {
    const MatchRecord& record = entry->record();
    return context_.outbox.refuse_channel(request.reply_to,
                                          {.code = v1::ERROR_CODE_INVITE_USED,
                                           .match = record.is_listed ? record.id : MatchId::kNone});
  }
  if (entry->record().outcome) return refuse(v1::ERROR_CODE_UNKNOWN_INVITE);
  if (entry->record().is_open && !entry->report.is_first_player_there) {
    return context_.outbox.refuse_channel(
        request.reply_to, {v1::ERROR_CODE_UNKNOWN_INVITE, "whoever opened that seat has left"});
  }
  send_to_free_seat(entry->record().id, request);
}

void Lobby::pair_or_create(SeatRequest& request) {
  const auto refuse = [this, reply_to = request.reply_to](const Refusal& refusal) {
    context_.outbox.refuse_channel(reply_to, refusal);
  };
  // A request is sent to the node of its token's earlier match, but its upload is not.
  if (request.kind == SeatRequest::Kind::kHost && !request.has_upload() &&
      (is_upload(request.game) || is_upload(request.against))) {
    return refuse({v1::ERROR_CODE_BAD_REQUEST,
                   "that token has had a match already; upload again with a new token"});
  }
  const auto named = games_.find(request.game);
  if (!request.upload && named == games_.end()) return refuse(unknown_game());
  const Payer payer = request.reply_to.payer;
  if (request.upload && !context_.ledger.may_upload(payer)) {
    return refuse({v1::ERROR_CODE_TOO_MANY_UPLOADS});
  }
  const GamePtr game = request.upload ? request.upload : named->second;

  const bool is_host = request.kind == SeatRequest::Kind::kHost;
  if (!is_host && !request.is_listed && game->seats.size() > 1) {
    return refuse({v1::ERROR_CODE_BAD_REQUEST,
                   "a match with a stranger is public; for a private one, send Host"});
  }
  if (const auto* waiting =
          is_host ? nullptr : index_.find_waiting(*game, request.clock, request.player.is_bot)) {
    return send_to_free_seat(waiting->record().id, request);
  }

  std::variant<MatchRecord, Refusal> draft = draft_for(request, game);
  if (const auto* refusal = std::get_if<Refusal>(&draft)) return refuse(*refusal);
  UploadedPlayers uploaded;
  uploaded[game->seats.back()] = request.uploaded_player;
  const auto made = create(std::get<MatchRecord>(std::move(draft)), payer,
                           Enter{std::move(request)}, std::move(uploaded));
  if (const auto* refusal = std::get_if<Refusal>(&made)) return refuse(*refusal);
  if (game->is_upload()) context_.ledger.count_upload(payer, game->upload_bytes);
}

std::variant<MatchRecord, Refusal> Lobby::draft_for(const SeatRequest& request,
                                                    const GamePtr& game) const {
  MatchRecord draft{.game = game, .is_listed = request.is_listed};
  draft.players[game->seats.front()] = request.player;
  if (game->seats.size() > 1) draft.clock = request.clock;
  if (!request.against.empty()) {
    if (std::optional<Refusal> refusal = seat_programs(request, draft)) return std::move(*refusal);
  } else if (game->seats.size() > 1) {
    const bool is_host = request.kind == SeatRequest::Kind::kHost;
    draft.pairs_bots = !is_host && request.player.is_bot;
    draft.is_open = request.is_open || draft.pairs_bots;
    if (is_host || draft.is_open) draft.invite = unused_invite();
  }
  return draft;
}

std::optional<Refusal> Lobby::seat_programs(const SeatRequest& request, MatchRecord& draft) const {
  const Game& game = *draft.game;
  const auto& random_bits = context_.settings.random_bits;
  // Nobody has a token with a random digest, so nobody can take this seat.
  PerSeat<TokenDigest> tokens;
  tokens[game.seats.front()] = request.player.token;
  tokens[game.seats.back()] = {random_bits(), random_bits()};
  for (const v1::Seat seat : game.seats) {
    const std::string& name = seat == game.seats.back() ? request.against : request.own_program;
    if (name.empty()) continue;
    std::variant<Player, Refusal> player = program_player(game, name, context_.limits);
    if (auto* refusal = std::get_if<Refusal>(&player)) return std::move(*refusal);
    draft.players[seat].emplace(std::get<Player>(std::move(player))).token = tokens[seat];
  }
  return std::nullopt;
}

void Lobby::send_to_free_seat(MatchId match, SeatRequest& request) {
  index_.promise_seat(match, request.player.token);
  context_.outbox.to_match(match, Enter{std::move(request)});
}

std::variant<MatchId, Refusal> Lobby::create(MatchRecord draft, Payer payer,
                                             std::optional<Enter> first, UploadedPlayers uploaded) {
  TTT_ASSERT(draft.readers.empty() || context_.format >= Format::kVersion03,
             "there are no actors while an older node runs");
  for (const v1::Seat seat : kSeats) {
    TTT_ASSERT(draft.program_in(seat) != Player::Program::kUploaded || uploaded[seat],
               "an uploaded player comes with its program");
  }
  // Each match stores its own copy of an uploaded player.
  if (draft.uploaded_players() > 0 && !context_.ledger.may_upload(payer)) {
    return Refusal{v1::ERROR_CODE_TOO_MANY_UPLOADS};
  }
  if (const auto objection = make_room(payer)) return Refusal{*objection};
  do {
    draft.id = match_id_from(context_.settings.random_bits());
  } while (draft.id == MatchId::kNone || index_.find(draft.id) != nullptr);
  if (draft.game->seed_address)
    draft.seed = static_cast<lc2::Word>(context_.settings.random_bits());
  draft.format = context_.format;
  draft.serial = last_serial_ = std::max(last_serial_ + 1, context_.settings.unix_microseconds());
  const RecordPtr record = std::make_shared<const MatchRecord>(std::move(draft));
  index_.add(record, payer);
  if (const std::size_t bytes = stored_bytes_of(uploaded))
    context_.ledger.count_upload(payer, bytes);
  context_.outbox.to_match(record->id,
                           Create{record, payer, std::move(first), std::move(uploaded)});
  return record->id;
}

Invite Lobby::unused_invite() const {
  for (;;) {
    const Invite invite = invite_from(context_.settings.random_bits());
    if (invite != Invite::kNone && index_.find(invite) == nullptr) return invite;
  }
}

Refusal Lobby::unknown_game() const {
  constexpr std::size_t kLongest = 200;
  std::string message = "this server has no game of that name; it has:";
  for (const auto& [name, game] : games_) {
    if (message.size() > kLongest) return {v1::ERROR_CODE_UNKNOWN_GAME, message + " ..."};
    message += ' ' + name;
  }
  return {v1::ERROR_CODE_UNKNOWN_GAME, message};
}

}  // namespace ttt::server
