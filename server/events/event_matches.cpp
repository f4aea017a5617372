// How an event starts matches, and takes their results.
#include <algorithm>

#include "events/event.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

// Each match that is created calls for more pairing, so a large event starts a few at a time.
constexpr std::size_t kMostStartedAtOnce = 16;
// Each may hold two whole machines, which count towards the organiser's memory.
constexpr std::size_t kMostBetweenPrograms = 16;

// In an arena, a bot waits between games for as long as a person looks at a result.
constexpr Duration kBotsRest = 3s;
constexpr Duration kTimeToComeBack = 10s;
constexpr Duration kTimeAfterRefusal = 2s;

}  // namespace

Candidate Event::as_candidate(const Entrant& entrant) const {
  return {entrant.number, scores_.score_of(entrant.number).points(), entrant.history};
}

std::vector<Candidate> Event::free_entrants() const {
  std::vector<Candidate> free;
  for (const auto& [number, since] : waiting_since_) {
    const Entrant& entrant = roster_[number];
    if (!entrant.is_stored || entrant.match != MatchId::kNone || context_.now < entrant.free_from)
      continue;
    free.push_back(as_candidate(entrant));
    free.back().waited =
        std::chrono::duration_cast<Duration>(context_.now - std::max(since, entrant.idle_since));
  }
  return free;
}

void Event::run_arena() {
  std::vector<Candidate> free = free_entrants();
  if (free.size() < 2) return;
  const auto will_be_back = [&](const Entrant& each) {
    const bool is_resting = waiting_since_.contains(each.number)
                                ? context_.now < each.free_from
                                : context_.now < each.idle_since + kTimeToComeBack;
    return is_resting && !each.is_paused && !scores_.is_removed(each.number);
  };
  const bool are_others_playing = !live_.empty() || std::ranges::any_of(roster_, will_be_back);
  const std::size_t most =
      std::min(kMostStartedAtOnce, kMostGames - scores_.games().size() - live_.size());
  for (const Pairing& pairing : pair_arena(std::move(free), are_others_playing, most))
    start_match(pairing);
}

void Event::run_round_robin() {
  const auto is_between_programs = [this](const Pairing& game) {
    return roster_[game.x].is_program() && roster_[game.o].is_program();
  };
  std::vector<Candidate> free = free_entrants();
  // People choose first, since programs do not mind waiting.
  std::ranges::sort(free, {}, [this](const Candidate& each) {
    return std::tuple(roster_[each.entrant].is_program(), each.history.games, each.entrant);
  });
  const std::vector<Pairing> pairings = pair_round_robin(free, fixtures_);
  if (pairings.empty()) return forfeit_absent(std::move(free));

  auto between_programs = static_cast<std::size_t>(std::ranges::count_if(
      live_, [&](const auto& each) { return is_between_programs(each.second.entrants); }));
  for (const Pairing& pairing : pairings) {
    if (!is_between_programs(pairing) || between_programs++ < kMostBetweenPrograms)
      start_match(pairing);
  }
}

// The games of those who are away are left until last, in case they come back. Once there is
// nothing else to play, they lose those games at once.
void Event::forfeit_absent(std::vector<Candidate> free) {
  if (free.empty() || !live_.empty()) return;
  const std::size_t present = free.size();
  const std::uint32_t games_each = 2 * (scores_.entrants_left() - 1);
  for (const Entrant& entrant : roster_) {
    if (scores_.is_removed(entrant.number) || waiting_since_.contains(entrant.number)) continue;
    const bool is_gone =
        std::max(entrant.idle_since, running_since_) + context_.limits.event_grace() <=
        context_.now;
    if (!is_gone && entrant.history.games < games_each) return;
    if (is_gone) free.push_back(as_candidate(entrant));
  }
  if (free.size() == present) return;
  for (const Pairing& pairing : pair_round_robin(std::move(free), fixtures_)) {
    start_match(pairing,
                {!waiting_since_.contains(pairing.x), !waiting_since_.contains(pairing.o)});
  }
}

void Event::start_match(const Pairing& pairing, PerSeat<bool> absent) {
  const bool is_forfeit = absent.x || absent.o;
  // A person's address pays for a match of two people. Otherwise the organiser's does.
  const Entrant& paying = roster_[roster_[pairing.o].is_program() ? pairing.o : pairing.x];
  const Payer payer = paying.channel && !is_forfeit ? paying.channel->payer : organisers_payer();
  const LiveGame game{pairing, paying.number, false, is_forfeit};
  const std::variant<MatchId, Refusal> made = create_match(pairing, payer);
  if (const auto* refusal = std::get_if<Refusal>(&made)) return put_off(game, *refusal);

  const MatchId match = std::get<MatchId>(made);
  add_live(match, game);
  if (is_forfeit) context_.outbox.to_match(match, End{End::Cause::kAbsence, absent});
}

std::variant<MatchId, Refusal> Event::create_match(const Pairing& pairing, Payer payer) {
  const auto game = lobby_.games().find(terms_.game());
  if (game == lobby_.games().end() || game->second->seats.size() < 2) return lobby_.unknown_game();
  MatchRecord draft{.game = game->second,
                    .clock = {terms_.initial_ms(), terms_.increment_ms()},
                    .is_hurried = !is_arena(),
                    .readers = {id_}};
  UploadedPlayers uploaded;
  for (const v1::Seat seat : kSeats) {
    const Entrant& entrant = roster_[pairing[seat]];
    draft.players[seat] = entrant.player;
    if (!entrant.is_program()) continue;
    draft.programs_payer = organisers_payer();
    if (entrant.uploaded) uploaded[seat] = from_stored(*entrant.uploaded);
    if (!draft.game->can_seat_programs() || !program_of(seat, draft, uploaded))
      return bad_request("this server can no longer run one of the players; remove it");
  }
  // A class's round robin would fill the public lists with thousands of matches.
  draft.is_listed = !terms_.is_private() && !(draft.is_hurried && draft.is_between_programs());
  return lobby_.create(std::move(draft), payer, std::nullopt, std::move(uploaded));
}

// Only the entrant who was to pay must wait, so that one address's limits hold up nobody else.
void Event::put_off(const LiveGame& game, const Refusal& why) {
  trouble_ = why.message.empty() ? usual_sentence(why.code) : why.message;
  roster_[game.paying].free_from = context_.now + kTimeAfterRefusal;
}

void Event::add_live(MatchId match, const LiveGame& game) {
  for (const v1::Seat seat : kSeats) roster_[game.entrants[seat]].match = match;
  if (!is_arena()) fixtures_.set_begun(game.entrants, true);
  live_[match] = game;
}

Event::LiveGame Event::remove_live(MatchId match) {
  const LiveGame game = live_.extract(match).mapped();
  for (const v1::Seat seat : kSeats) {
    Entrant& entrant = roster_[game.entrants[seat]];
    if (entrant.match == match) entrant.match = MatchId::kNone;
  }
  if (!is_arena()) fixtures_.set_begun(game.entrants, false);
  act_at_ = {};
  return game;
}

void Event::note_created(const Created& created, Changes& changes) {
  const auto found = live_.find(created.match);
  if (found == live_.end()) return;
  if (created.failure) return put_off(remove_live(created.match), {*created.failure});
  LiveGame& game = found->second;
  game.is_stored = true;
  trouble_.clear();
  act_at_ = {};
  if (game.is_forfeit) return;
  for (const v1::Seat seat : kSeats) {
    const Entrant& entrant = roster_[game.entrants[seat]];
    if (!entrant.is_program()) waiting_since_.erase(entrant.number);
    tell(entrant, changes);
  }
}

// A damaged match never ends, so its players are given another.
void Event::drop_damaged(Changes& changes) {
  for (const auto& [match, why] : lobby_.damaged()) {
    if (!live_.contains(match)) continue;
    const Pairing entrants = remove_live(match).entrants;
    changes.items.push_back(Item::of(key_of(match), items::Awaited()).removal());
    for (const v1::Seat seat : kSeats) {
      // If the removal were lost, the event would find them in two matches when it is next loaded.
      Entrant& entrant = roster_[entrants[seat]];
      entrant.is_stored = false;
      changes.effects.emplace_back([&entrant] { entrant.is_stored = true; });
    }
  }
}

std::optional<Pairing> Event::entrants_tagged(std::uint32_t x_tag, std::uint32_t o_tag) {
  const Entrant* x = roster_.find(Tag{x_tag});
  const Entrant* o = roster_.find(Tag{o_tag});
  return x != nullptr && o != nullptr ? std::optional(Pairing{x->number, o->number}) : std::nullopt;
}

void Event::count(const EventGame& game) {
  scores_.add(game);
  for (const v1::Seat seat : kSeats) roster_[game.entrants[seat]].history.add(game.entrants, seat);
  if (!is_arena()) fixtures_.set_begun(game.entrants, true);
}

void Event::take(const items::Result& result, Changes& changes) {
  const MatchId match{result.match()};
  const bool was_forfeit = live_.contains(match) && remove_live(match).is_forfeit;
  const std::optional<Pairing> entrants = entrants_tagged(result.x_tag(), result.o_tag());
  const bool is_in_time = result.ended_at() <= terms_.ends_at();
  if (!entrants || !is_in_time || !v1::Result_IsValid(static_cast<int>(result.result()))) return;
  // A match that was dropped as damaged may be repaired, after its game has been played again.
  if (!is_arena() && !fixtures_.is_left(*entrants)) return;

  const EventGame game{match,
                       *entrants,
                       static_cast<v1::Result>(result.result()),
                       {result.x_absent(), result.o_absent()}};
  count(game);
  items::EventGame stored;
  stored.set_match(result.match());
  stored.set_x(entrants->x);
  stored.set_o(entrants->o);
  stored.set_result(result.result());
  stored.set_x_absent(game.absent.x);
  stored.set_o_absent(game.absent.o);
  changes.items.push_back(Item::of(key_of(match), stored));

  for (const v1::Seat seat : kSeats) {
    Entrant& entrant = roster_[game.entrants[seat]];
    if (!was_forfeit) entrant.idle_since = context_.now;
    const bool must_rest = entrant.is_program() || (entrant.player.is_bot && roster_.has_people());
    if (must_rest && is_arena()) entrant.free_from = context_.now + kBotsRest;
    if (game.absent[seat] && !entrant.is_program() && !std::exchange(entrant.is_paused, true)) {
      waiting_since_.erase(entrant.number);
      save(entrant, changes);
    }
    tell(entrant, changes);
  }
}

}  // namespace ttt::server
