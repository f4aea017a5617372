// The lobby's lists, followers and rematches. seating.cpp has how it gives out seats.
#include "lobby/lobby.hpp"

#include <algorithm>

#include "ttt/framing.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostSearchesWaiting = 1'000;
constexpr Cost kSliceOfSearch{100'000};

}  // namespace

void Lobby::restore(std::span<const RecordPtr> live, std::span<const Damage> damaged,
                    Serial last_serial) {
  last_serial_ = std::max(last_serial_, last_serial);
  for (const RecordPtr& record : live) {
    index_.add(record, Payer::kServer);
    update({.record = record, .is_abandoned = !record->has_opponents()});
    context_.outbox.to_match(record->id, Restore{record});
  }
  for (Damage damage : damaged) {
    if (index_.find(damage.match) != nullptr) continue;  // A damaged ID may be another's.
    context_.outbox.to_match(damage.match, SetAside{});
    handle(damage);
  }
}

void Lobby::handle(Damage& damage) {
  const auto* entry = index_.find(damage.match);
  if (entry != nullptr && entry->record().outcome) index_.remove(damage.match);
  index_.set_aside(damage.match);
  const auto [known, is_new] = damaged_.try_emplace(damage.match, std::move(damage.why));
  if (is_new) {
    context_.settings.log.error("match {} is damaged, and set aside untouched: {}",
                                to_string(known->first), known->second);
  }
}

RecordPtr Lobby::find(MatchId match) const {
  const auto* entry = index_.find(match);
  return entry != nullptr ? entry->report.record : nullptr;
}

RecordPtr Lobby::latest_of_series(const MatchRecord& record) const {
  const auto* entry = record.has_opponents() ? index_.find(record.players.x->token) : nullptr;
  const bool is_same_pair = entry != nullptr && entry->record().seat_of(record.players.o->token);
  return is_same_pair ? entry->report.record : nullptr;
}

// Writing this holds up commits, so a great deal of news is spread over several sweeps.
AttendanceNews Lobby::take_attendance_news() {
  constexpr std::size_t kMostAtOnce = 500;
  AttendanceNews news;
  while (!attendance_news_.empty() && news.size() < kMostAtOnce)
    news.insert(attendance_news_.extract(attendance_news_.begin()));
  return news;
}

// The requests whose route is kLobby.
void Lobby::handle(const Request& request) {
  v1::ClientFrame& frame = context_.request_frame;
  parse_frame(request.frame, frame);  // The gateway has, so it cannot fail.
  switch (frame.body_case()) {
    case v1::ClientFrame::kList: return list(frame.list(), request.reply_to);
    case v1::ClientFrame::kListGames:
      return context_.outbox.answer(request.reply_to, page_of_games(frame.list_games(), games_));
    default: return context_.outbox.refuse_request(request.reply_to, unknown_request());
  }
}

void Lobby::list(const v1::List& request, const ReplyTo& reply_to) {
  std::variant<ListQuery, Refusal> parsed = query_for(request, reply_to);
  auto* query = std::get_if<ListQuery>(&parsed);
  if (query == nullptr) return context_.outbox.refuse_request(reply_to, std::get<Refusal>(parsed));
  query->shared = context_.shared;
  if (context_.settings.is_cluster || (query->finished && context_.settings.has_store)) {
    context_.outbox.to_store(std::move(*query));
  } else if (searches_.size() >= kMostSearchesWaiting && !query->search.accepts_all()) {
    context_.outbox.refuse_request(reply_to, {v1::ERROR_CODE_BUSY});
  } else {
    work_on(PageMaker(std::move(*query)));
  }
}

void Lobby::work_on(PageMaker page) {
  if (index_.fill(page, kSliceOfSearch)) return page.answer(context_.outbox);
  page.charge(context_.outbox);
  searches_.push_back(std::move(page));
}

void Lobby::do_some_chores() {
  seat_some_followers();
  if (searches_.empty()) return;
  work_on(std::move(searches_.front()));
  searches_.pop_front();
}

void Lobby::handle(Routed& routed) {
  if (routed.live_match != MatchId::kNone && !knows(routed.live_match)) {
    return context_.outbox.refuse_channel(reply_to_of(routed.opening),
                                          {v1::ERROR_CODE_MATCH_MOVING});
  }
  // The lobby cannot read a damaged record's tokens. If it queued this player again, the store
  // would go on sending them to this node, and they would never meet a player who waits on another.
  if (routed.is_already_paired && damaged_.contains(routed.live_match)) {
    return context_.outbox.refuse_channel(reply_to_of(routed.opening),
                                          {v1::ERROR_CODE_MATCH_DAMAGED});
  }
  std::visit([this](auto& opening) { open(opening); }, routed.opening);
}

void Lobby::open(const FindSeat& request) {
  if (const auto* entry = index_.find(request.token)) {
    context_.outbox.to_match(entry->record().id, Attach{request.reply_to, request.token,
                                                        request.offset, request.is_bot});
  } else {
    context_.outbox.refuse_channel(request.reply_to, {v1::ERROR_CODE_WRONG_TOKEN});
  }
}

void Lobby::open(const Follow& follow) {
  if (const auto* entry = index_.one_in_play()) {
    context_.outbox.to_match(entry->record().id, Attach{follow.reply_to});
  } else if (!followers_.add(follow.reply_to)) {
    context_.outbox.refuse_channel(follow.reply_to, {v1::ERROR_CODE_BUSY});
  }
}

void Lobby::handle(const Unfollow& unfollow) {
  followers_.remove(unfollow.reply_to);
}

void Lobby::handle(const LinkLost& lost) {
  followers_.remove_all_on(lost.link);
}

void Lobby::seat_some_followers() {
  constexpr int kMostAtOnce = 64;
  for (int count = 0; count < kMostAtOnce && has_followers_to_seat(); ++count) {
    context_.outbox.to_match(index_.one_in_play()->record().id, Attach{followers_.take_one()});
  }
}

void Lobby::handle(Report& report) {
  const MatchRecord& record = *report.record;
  const auto* entry = index_.find(record.id);
  if (entry == nullptr) return;  // An old match that someone is replaying.
  if (!entry->is_committed) tell_readers(record, std::nullopt);
  if (record.rematch_of != MatchId::kNone) {
    // The second time is in case the first write was lost.
    if (!entry->is_committed || (record.outcome && !entry->record().outcome)) store_link_to(record);
    if (!entry->is_committed) context_.outbox.to_match(record.rematch_of, Rematched{record.id});
  }
  // Two who came back at once each found the other still away.
  if (record.waits_to_be_paired() && report.is_first_player_there) {
    const auto* other = index_.find_waiting(*record.game, record.clock, record.pairs_bots);
    if (other != nullptr && other != entry) context_.outbox.to_match(record.id, Misplaced{});
  }
  update(std::move(report));
  seat_some_followers();
}

void Lobby::tell_readers(const MatchRecord& record, std::optional<v1::ErrorCode> failure) {
  for (const Id reader : record.readers)
    context_.outbox.to_actor(reader, Created{record.id, failure});
}

void Lobby::store_link_to(const MatchRecord& rematch) {
  // An older node's retention would leave the link behind.
  if (!context_.settings.has_store || context_.format < Format::kVersion03) return;
  items::Rematch link;
  link.set_match(static_cast<std::uint64_t>(rematch.id));
  Item item = Item::of(key_of(rematch.rematch_of), link);
  item.parent = rematch.id;
  context_.outbox.to_store(Save{.items = {std::move(item)}});
}

void Lobby::update(Report report) {
  const Report& before = index_.find(report.record->id)->report;
  const Attendance attendance{report.spectators, report.is_abandoned};
  if (context_.settings.is_cluster &&
      attendance != Attendance{before.spectators, before.is_abandoned}) {
    attendance_news_[report.record->serial] = attendance;
  }
  index_.update(std::move(report));
}

void Lobby::handle(TurnedAway& turned_away) {
  SeatRequest& request = turned_away.request;
  index_.withdraw_promise(turned_away.match, request.player.token);
  if (turned_away.refusal) {
    return context_.outbox.refuse_channel(request.reply_to, {*turned_away.refusal});
  }
  open(request);
}

void Lobby::handle(const RematchWanted& wanted) {
  const MatchRecord& last = *wanted.record;
  // The rematch may exist already, if its news was lost in a restart.
  const auto* next = index_.find(last.players.x->token);
  if (next != nullptr && next->record().rematch_of == last.id) {
    if (next->is_committed) context_.outbox.to_match(last.id, Rematched{next->record().id});
    return;
  }
  if (!wanted.by_both) return;

  MatchRecord draft{.game = last.game,
                    .clock = last.clock,
                    .is_listed = last.is_listed,
                    .rematch_of = last.id,
                    .earlier_draws = last.draws()};
  for (const v1::Seat seat : kSeats) {
    Player& player = draft.players[opponent_of(seat)].emplace(*last.players[seat]);
    player.earlier_wins = last.wins(seat);
  }
  const auto made =
      create(std::move(draft), wanted.payer, std::nullopt, {wanted.uploaded.o, wanted.uploaded.x});
  if (const auto* refusal = std::get_if<Refusal>(&made)) {
    context_.outbox.to_match(last.id, Rematched{refusal->code});
  }
}

void Lobby::handle(const Forgotten& forgotten) {
  const auto* entry = index_.find(forgotten.match);
  if (entry != nullptr && !entry->is_committed) {
    const MatchRecord& record = entry->record();
    const v1::ErrorCode why =
        forgotten.why == v1::ERROR_CODE_UNKNOWN_MATCH ? v1::ERROR_CODE_BUSY : forgotten.why;
    if (record.rematch_of != MatchId::kNone)
      context_.outbox.to_match(record.rematch_of, Rematched{why});
    tell_readers(record, why);
  }
  index_.remove(forgotten.match);
}

}  // namespace ttt::server
