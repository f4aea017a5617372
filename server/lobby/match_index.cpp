#include "lobby/match_index.hpp"

namespace ttt::server {
namespace {

bool waits_for_pairing(const MatchIndex::Entry& entry) {
  return entry.record().waits_to_be_paired() && entry.report.is_first_player_there &&
         !entry.is_seat_promised;
}

bool can_be_followed(const MatchIndex::Entry& entry) {
  return entry.is_committed && entry.record().can_be_followed();
}

auto queue_key(const MatchRecord& record) {
  return std::tuple(record.game->source.name, record.clock, record.pairs_bots, record.serial);
}

// A match with a private invite never gives way, since a friend may be holding that invite.
bool can_give_way(const MatchIndex::Entry& entry) {
  return entry.report.is_abandoned && is_address(entry.creator) &&
         (entry.record().invite == Invite::kNone || entry.record().is_open) &&
         !entry.is_seat_promised;
}

auto abandoned_key(const MatchIndex::Entry& entry) {
  return std::pair(entry.creator, entry.record().serial);
}

template <typename List>
bool fill_from(const List& list, ListPlace before, PageMaker& page, Cost most) {
  const std::uint64_t wanted_bits = page.query().search.terms().to_bits();
  for (auto after = list.lower_bound(before); after != list.begin() && page.room() > 0;) {
    if (page.unpaid() >= most) return false;
    const MatchIndex::Entry& entry = *--after;
    if (entry.place.rank < page.lowest_rank()) break;
    if (wanted_bits != 0 && entry.term_bits == 0) {
      entry.term_bits = SearchTerms(entry.record()).to_bits();
      page.spend(2 * price::kMatchChecked);
    }
    if ((entry.term_bits & wanted_bits) == wanted_bits) {
      page.offer(entry.place, entry.report);
    } else {
      page.pass_over(entry.place);
      page.spend(price::kMatchPassedOver);
    }
  }
  return true;
}

}  // namespace

const MatchIndex::Entry* MatchIndex::find(MatchId match) const {
  const auto found = entries_.find(match);
  return found == entries_.end() ? nullptr : found->second.get();
}

const MatchIndex::Entry* MatchIndex::find(Invite invite) const {
  const auto found = by_invite_.find(invite);
  return found == by_invite_.end() ? nullptr : find(found->second);
}

const MatchIndex::Entry* MatchIndex::find(const TokenDigest& token) const {
  const auto found = by_token_.find(token);
  return found == by_token_.end() ? nullptr : find(found->second);
}

const MatchIndex::Entry* MatchIndex::find_waiting(const Game& game, TimeControl clock,
                                                  bool is_bot) const {
  const auto first = waiting_.lower_bound({game.source.name, clock, is_bot, 0});
  if (first == waiting_.end()) return nullptr;
  const auto& [its_game, its_clock, is_of_bots, serial] = first->first;
  return its_game == game.source.name && its_clock == clock && is_of_bots == is_bot
             ? find(first->second)
             : nullptr;
}

const MatchIndex::Entry* MatchIndex::one_in_play() const {
  return in_play_.empty() ? nullptr : &in_play_.back();
}

const MatchIndex::Entry* MatchIndex::find_abandoned(Payer creator) const {
  const auto first = abandoned_.lower_bound({creator, 0});
  return first != abandoned_.end() && first->first.first == creator ? find(first->second) : nullptr;
}

bool MatchIndex::fill(PageMaker& page, Cost most) const {
  const Lists& lists = page.query().finished ? finished_ : live_;
  return page.query().is_for_lobby ? fill_from(lists.for_lobby, page.cursor(), page, most)
                                   : fill_from(lists.newest, {0, page.cursor().serial}, page, most);
}

std::size_t MatchIndex::live_count(Payer creator) const {
  const auto found = live_by_creator_.find(creator);
  return found == live_by_creator_.end() ? 0 : found->second;
}

bool MatchIndex::is_empty() const {
  return entries_.empty() && by_invite_.empty() && by_token_.empty() && live_by_creator_.empty() &&
         waiting_.empty() && abandoned_.empty() && live_count_ == 0;
}

void MatchIndex::change(MatchId match, const auto& edit) {
  const auto found = entries_.find(match);
  if (found == entries_.end()) return;
  Entry& entry = *found->second;
  unlink(entry);
  edit(entry);
  link(entry);
}

void MatchIndex::add(RecordPtr record, Payer creator) {
  if (record->invite != Invite::kNone) by_invite_[record->invite] = record->id;
  for (const v1::Seat seat : kSeats) {
    if (record->players[seat]) by_token_[record->players[seat]->token] = record->id;
  }
  Entry& entry = *(entries_[record->id] = std::make_unique<Entry>());
  entry.report = {.record = std::move(record), .is_first_player_there = true};
  entry.creator = creator;
  link(entry);
}

void MatchIndex::update(Report report) {
  change(report.record->id, [&](Entry& entry) {
    for (const v1::Seat seat : kSeats) {
      const auto& player = report.record->players[seat];
      if (player && !entry.record().players[seat]) by_token_[player->token] = report.record->id;
    }
    if (!report.record->outcome || !entry.record().outcome) {
      entry.place = {report.record->outcome ? ++last_ending_ : rank_of(*report.record),
                     report.record->serial};
    }
    if (report.record != entry.report.record) entry.term_bits = 0;
    entry.report = std::move(report);
    entry.is_committed = true;
  });
}

void MatchIndex::remove(MatchId match) {
  const auto found = entries_.find(match);
  if (found == entries_.end()) return;
  const MatchRecord& record = found->second->record();
  unlink(*found->second);
  by_invite_.erase(record.invite);
  for (const v1::Seat seat : kSeats) {
    if (record.players[seat]) forget_token(record.players[seat]->token, match);
  }
  entries_.erase(found);
}

void MatchIndex::set_aside(MatchId match) {
  change(match, [](Entry& entry) { entry.is_set_aside = true; });
}

void MatchIndex::disown(MatchId match) {
  change(match, [](Entry& entry) { entry.creator = Payer::kServer; });
}

void MatchIndex::promise_seat(MatchId match, const TokenDigest& token) {
  by_token_[token] = match;
  change(match, [](Entry& entry) { entry.is_seat_promised = true; });
}

void MatchIndex::withdraw_promise(MatchId match, const TokenDigest& token) {
  const Entry* known = find(match);
  if (known != nullptr && known->record().seat_of(token)) return;  // It was kept.
  forget_token(token, match);
  change(match, [](Entry& entry) { entry.is_seat_promised = false; });
}

void MatchIndex::link(Entry& entry) {
  if (entry.is_set_aside) return;
  if (can_give_way(entry)) abandoned_.emplace(abandoned_key(entry), entry.record().id);
  if (Lists* lists = lists_of(entry)) {
    lists->newest.insert(lists->newest.end(), entry);
    if (!entry.report.is_abandoned) lists->for_lobby.insert(lists->for_lobby.end(), entry);
  }
  if (can_be_followed(entry)) in_play_.push_back(entry);
  if (waits_for_pairing(entry)) waiting_.emplace(queue_key(entry.record()), entry.record().id);
  if (entry.record().outcome) return;
  ++live_count_;
  if (is_address(entry.creator)) ++live_by_creator_[entry.creator];
}

void MatchIndex::unlink(Entry& entry) {
  if (entry.is_set_aside) return;
  if (can_give_way(entry)) abandoned_.erase(abandoned_key(entry));
  if (Lists* lists = lists_of(entry)) {
    lists->newest.erase(lists->newest.iterator_to(entry));
    if (!entry.report.is_abandoned) lists->for_lobby.erase(lists->for_lobby.iterator_to(entry));
  }
  if (can_be_followed(entry)) in_play_.erase(in_play_.iterator_to(entry));
  if (waits_for_pairing(entry)) waiting_.erase(queue_key(entry.record()));
  if (entry.record().outcome) return;
  --live_count_;
  if (is_address(entry.creator) && --live_by_creator_[entry.creator] == 0) {
    live_by_creator_.erase(entry.creator);
  }
}

MatchIndex::Lists* MatchIndex::lists_of(const Entry& entry) {
  if (!entry.is_committed || !is_in_lists(entry.report)) return nullptr;
  return entry.record().outcome ? &finished_ : &live_;
}

// A rematch takes over its players' tokens, and must keep them when the older match goes.
void MatchIndex::forget_token(const TokenDigest& token, MatchId match) {
  const auto found = by_token_.find(token);
  if (found != by_token_.end() && found->second == match) by_token_.erase(found);
}

}  // namespace ttt::server
