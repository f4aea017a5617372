#include "events/event.hpp"

#include "model/rulings.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kStandingsInView = 40;
constexpr int kMostLeading = 6;

template <typename Message>
void for_each_stored(std::span<const Item> items, const auto& use) {
  for (const Item& item : items) {
    if (const std::optional<Message> message = item.as<Message>()) use(*message);
  }
}

}  // namespace

void Event::restore(std::span<const Item> items) {
  for_each_stored<items::EventTerms>(items, [this](const auto& terms) { terms_ = terms; });
  const auto listing = std::ranges::find(items, kind_name<items::EventListing>(), &Item::kind);
  if (listing != items.end()) listing_ = *listing;
  running_since_ = context_.now;
  is_start_stored_ = has_started();
  restore_entrants(items);
  restore_games(items);
}

void Event::restore_entrants(std::span<const Item> items) {
  std::vector<EntrantNumber> removed;
  for_each_stored<items::Entrant>(items, [&](const items::Entrant& stored) {
    roster_.restore(stored);
    if (stored.is_removed()) removed.push_back(stored.number());
  });
  for_each_stored<items::EntrantProgram>(items, [&](const items::EntrantProgram& stored) {
    if (stored.entrant() < roster_.size()) roster_[stored.entrant()].uploaded = stored.program();
  });
  for (const Entrant& entrant : roster_) {
    scores_.add_entrant();
    // An entrant whose item is damaged has no tag.
    if (entrant.player.tag == Tag::kNone || std::ranges::count(removed, entrant.number) > 0) {
      scores_.remove(entrant.number);
    } else if (entrant.is_program()) {
      waiting_since_[entrant.number] = context_.now;
    }
  }
  if (!is_arena()) fixtures_ = Fixtures(roster_.size());
}

void Event::restore_games(std::span<const Item> items) {
  for_each_stored<items::EventGame>(items, [&](const items::EventGame& stored) {
    const auto result = static_cast<int>(stored.result());
    if (std::max(stored.x(), stored.o()) >= roster_.size() || !v1::Result_IsValid(result)) return;
    count({MatchId{stored.match()},
           {stored.x(), stored.o()},
           static_cast<v1::Result>(result),
           {stored.x_absent(), stored.o_absent()}});
  });
  for_each_stored<items::Awaited>(items, [&](const items::Awaited& awaited) {
    const std::optional<Pairing> entrants = entrants_tagged(awaited.x_tag(), awaited.o_tag());
    if (entrants && !is_finished()) add_live(MatchId{awaited.match()}, {*entrants});
  });
}

void Event::act(Serial results_as_of, Changes& changes) {
  if (results_as_of >= terms_.ends_at()) return finish(changes);
  if (context_.now < act_at_) return;
  act_at_ = context_.now + 250ms;
  if (is_to_be_ended(*context_.shared, id_)) end_now(changes);
  update_listing(changes);
  if (!is_start_stored_ || is_over()) return;

  drop_damaged(changes);
  if (scores_.games().size() + live_.size() >= kMostGames) {
    if (live_.empty()) finish(changes);
  } else if (is_arena()) {
    run_arena();
  } else if (games_left() > 0) {
    run_round_robin();
  } else {
    finish(changes);
  }
}

void Event::start(Changes& changes) {
  const Duration length = is_arena() ? Duration(terms_.arena_ms()) : kLongest;
  terms_.set_started_at(unix_now());
  terms_.set_ends_at(terms_.started_at() + length / 1us);
  running_since_ = context_.now;
  if (!is_arena()) fixtures_ = Fixtures(roster_.size());
  save_terms(changes);
  changes.effects.emplace_back([this] {
    is_start_stored_ = true;
    act_at_ = {};
  });
}

// It finishes in a moment, once the results of matches that have already ended are in.
void Event::end_now(Changes& changes) {
  if (is_over()) return;
  terms_.set_ends_at(unix_now());
  save_terms(changes);
}

void Event::finish(Changes& changes) {
  terms_.set_ends_at(std::min(terms_.ends_at(), unix_now()));
  terms_.set_is_finished(true);
  save_terms(changes);
  update_listing(changes);
  // Its matches play on, but no longer count.
  while (!live_.empty()) remove_live(live_.begin()->first);
  for (Entrant& each : roster_) {
    if (std::exchange(each.uploaded, std::nullopt))
      changes.items.push_back(Roster::item_for_program(each));
  }
  for (const ReplyTo& asker : std::exchange(awaiting_end_, {})) {
    v1::ServerFrame answer;
    answer.mutable_place()->set_organiser(true);
    changes.answer(asker, answer);
  }
}

void Event::save_terms(Changes& changes) {
  changes.items.push_back(Item::of("", terms_));
  act_at_ = {};
}

void Event::save(const Entrant& entrant, Changes& changes) const {
  changes.items.push_back(Roster::item_for(entrant, scores_.is_removed(entrant.number)));
}

// Events that have not finished sort first, and within each group the newest do.
void Event::update_listing(Changes& changes) {
  if (terms_.is_private()) return;
  items::EventListing listing;
  listing.set_event(summary().SerializeAsString());
  const Serial time = is_finished() ? terms_.ends_at() : terms_.created_at();
  Item item = Item::of(
      (is_finished() ? '1' : '0') + key_of(static_cast<std::uint64_t>(kForEver - time)), listing);
  if (listing_ && listing_->value == item.value) return;
  if (listing_ && listing_->key != item.key) changes.items.push_back(listing_->removal());
  changes.items.push_back(listing_.emplace(std::move(item)));
}

std::uint32_t Event::games_left() const {
  const std::uint32_t entrants = scores_.entrants_left();
  const std::uint32_t all = is_arena() || is_finished() ? 0 : entrants * (entrants - 1);
  return all - std::min(all, scores_.games_counted());
}

v1::Event Event::summary() const {
  v1::Event out;
  out.set_event(to_string(id_));
  if (!is_hidden(*context_.shared, id_)) out.set_title(terms_.title());
  out.set_game(terms_.game());
  if (terms_.initial_ms() > 0)
    server::describe(TimeControl{terms_.initial_ms(), terms_.increment_ms()}, *out.mutable_clock());
  out.set_arena_ms(terms_.arena_ms());
  out.set_private_(terms_.is_private());
  out.set_phase(has_started() ? v1::PHASE_PLAYING : v1::PHASE_WAITING);
  if (is_finished()) out.set_phase(v1::PHASE_FINISHED);
  out.set_created_unix_ms(terms_.created_at() / 1000);
  if (is_finished() || (has_started() && is_arena())) out.set_ends_unix_ms(terms_.ends_at() / 1000);
  out.set_entrants(scores_.entrants_left());
  return out;
}

std::string Event::name_of(const Entrant& entrant) const {
  return is_hidden(*context_.shared, id_) ? "" : entrant.player.name;
}

void Event::describe(const Entrant& entrant, std::uint32_t rank, v1::Standing& out) const {
  const Score& score = scores_.score_of(entrant.number);
  out.set_rank(rank);
  out.set_name(name_of(entrant));
  out.set_tag(to_string(entrant.player.tag));
  out.set_points(score.points());
  out.set_wins(score.wins);
  out.set_draws(score.draws);
  out.set_losses(score.losses);
  out.set_bot(entrant.player.is_bot);
  out.set_paused(entrant.is_paused && !is_finished());
}

v1::ServerFrame Event::with_standings(std::size_t first, std::size_t most) const {
  v1::ServerFrame frame;
  v1::Event& out = *frame.mutable_event() = summary();
  out.set_games_played(scores_.games_counted());
  out.set_games_left(games_left());
  if (!is_finished()) out.set_trouble(trouble_);
  const std::span<const EntrantNumber> ranking = scores_.ranking();
  for (std::size_t at = first; at < std::min(ranking.size(), first + most); ++at)
    describe(roster_[ranking[at]], static_cast<std::uint32_t>(at + 1), *out.add_standings());
  return frame;
}

v1::ServerFrame Event::view() const {
  v1::ServerFrame frame;
  v1::Event& out = *frame.mutable_update()->mutable_state()->mutable_event();
  out.Swap(with_standings(0, kStandingsInView).mutable_event());
  for (const EntrantNumber each : scores_.ranking()) {
    const auto game = live_.find(roster_[each].match);
    if (game == live_.end() || !game->second.is_stored || game->second.is_forfeit) continue;
    std::string match = to_string(game->first);
    if (std::ranges::count(out.leading(), match) == 0) out.add_leading(std::move(match));
    if (out.leading_size() == kMostLeading) break;
  }
  return frame;
}

// A crowd is sent the standings less often, so that it costs about a thousand frames a second.
Duration Event::time_between_views(std::uint32_t viewers) const {
  return std::max(250ms, viewers * 1ms);
}

}  // namespace ttt::server
