// What an event's viewers can ask of it.
#include <algorithm>

#include <fmt/format.h>

#include "events/event.hpp"
#include "lc2/text.hpp"
#include "model/checks.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostStandingsInAnswer = 200;
constexpr int kMostGamesInAnswer = 100;

Refusal closed(std::string why) {
  return {v1::ERROR_CODE_EVENT_CLOSED, std::move(why)};
}

// What tells a person's bots from that person, and from each other.
std::string variant_of(const v1::Attend& request) {
  return request.bot() ? "bot " + shown_name(request.name()) : "";
}

// It follows from the secret, so an entrant has the same token on every device, and only its digest
// need be stored.
std::string token_for(const v1::Attend& request, Id event) {
  return std::string(bytes_of(digest_of(
      fmt::format("seat {} {} {}", request.me(), to_string(event), variant_of(request)))));
}

}  // namespace

void Event::answer(const v1::ClientFrame& request, const ReplyTo& asker, Changes& changes) {
  std::optional<Refusal> refusal;
  switch (request.body_case()) {
    case v1::ClientFrame::kAttend: refusal = attend(request.attend(), asker, changes); break;
    case v1::ClientFrame::kOrganise: refusal = organise(request.organise(), asker, changes); break;
    case v1::ClientFrame::kReadStandings:
      context_.outbox.charge(asker, price::of(roster_.size(), price::kEntrantRanked));
      return changes.answer(
          asker, with_standings(request.read_standings().first(), kMostStandingsInAnswer));
    case v1::ClientFrame::kListEventGames:
      return changes.answer(asker, games_from(request.list_event_games().first()));
    default: refusal = bad_request("that is an event, not a match; 'ttt event' has its commands");
  }
  if (refusal) changes.refuse(asker, *refusal);
}

std::optional<Refusal> Event::attend(const v1::Attend& request, const ReplyTo& asker,
                                     Changes& changes) {
  if (auto objection = objection_to_secret(request.me())) return objection;
  if (auto objection = objection_to_name(request.name(), context_.limits)) return objection;
  const Person person = digest_of(request.me());
  const std::string token = token_for(request, id_);
  Entrant* entrant = roster_.find(digest_of(token));
  if (entrant == nullptr && request.wish() == v1::Attend::WISH_ENTER) {
    if (auto objection = objection_to_entrant()) return objection;
    if (is_address(asker.payer) && entrants_by_address_[asker.payer] >= kMostFromAnAddress)
      return closed(fmt::format("an event takes {} entrants from one address", kMostFromAnAddress));
    ++entrants_by_address_[asker.payer];
    entrant = &add_entrant({.name = shown_name(request.name()),
                            .token = digest_of(token),
                            .is_bot = request.bot(),
                            .tag = tags_.of(person, variant_of(request)),
                            .person = person},
                           changes);
  }
  if (entrant != nullptr) {
    entrant->token = token;
    if (!is_finished() && !scores_.is_removed(entrant->number))
      follow_wish(*entrant, request, asker, changes);
  }
  v1::ServerFrame frame = place_of(entrant);
  frame.mutable_place()->set_organiser(bytes_of(person) == terms_.organiser());
  changes.answer(asker, frame);
  return std::nullopt;
}

std::optional<Refusal> Event::objection_to_entrant() const {
  if (is_over()) return Refusal{v1::ERROR_CODE_EVENT_CLOSED};
  if (!is_arena() && has_started())
    return closed("this round robin has started, so nobody more can enter");
  const std::size_t most = is_arena() ? Roster::kMost : kMostInRoundRobin;
  if (roster_.size() >= most)
    return closed(fmt::format("this event is full; it takes {} entrants", most));
  return std::nullopt;
}

Entrant& Event::add_entrant(Player player, Changes& changes) {
  while (player.tag == Tag::kNone || roster_.find(player.tag) != nullptr)
    player.tag = tag_from(context_.settings.random_bits());
  Entrant& entrant = roster_.add(std::move(player));
  scores_.add_entrant();
  save(entrant, changes);
  // A match names its players by their tags, which must not be lost in a crash that it survives.
  entrant.is_stored = false;
  changes.effects.emplace_back([this, &entrant] {
    entrant.is_stored = true;
    act_at_ = {};
  });
  return entrant;
}

void Event::follow_wish(Entrant& entrant, const v1::Attend& request, const ReplyTo& asker,
                        Changes& changes) {
  const v1::Attend::Wish wish = request.wish();
  if (wish != v1::Attend::WISH_ENTER && wish != v1::Attend::WISH_NEXT &&
      wish != v1::Attend::WISH_PAUSE)
    return;
  if (entrant.channel != asker) {
    if (entrant.channel) {
      v1::ServerFrame frame = place_of(&entrant);
      frame.mutable_place()->set_displaced(true);
      frame.mutable_place()->clear_match();
      changes.answer(*entrant.channel, frame);
    }
    note_left(asker);  // A channel attends as one entrant at a time.
    roster_.set_channel(entrant, asker.unasked());
  }

  const std::pair before(entrant.player.name, entrant.is_paused);
  if (wish != v1::Attend::WISH_NEXT) entrant.is_paused = wish == v1::Attend::WISH_PAUSE;
  if (wish == v1::Attend::WISH_ENTER && !request.name().empty())
    entrant.player.name = shown_name(request.name());
  if (before != std::pair(entrant.player.name, entrant.is_paused)) save(entrant, changes);

  if (!entrant.is_paused) {
    waiting_since_.try_emplace(entrant.number, context_.now);
    act_at_ = {};
  } else if (waiting_since_.erase(entrant.number) > 0) {
    entrant.idle_since = context_.now;
  }
}

void Event::note_left(const ReplyTo& viewer) {
  Entrant* entrant = roster_.find(viewer);
  if (entrant == nullptr) return;
  roster_.set_channel(*entrant, std::nullopt);
  if (waiting_since_.erase(entrant->number) > 0) entrant->idle_since = context_.now;
}

std::optional<Refusal> Event::organise(const v1::Organise& order, const ReplyTo& asker,
                                       Changes& changes) {
  if (order.me().empty() || bytes_of(digest_of(order.me())) != terms_.organiser())
    return Refusal{v1::ERROR_CODE_NOT_ORGANISER};
  if (is_over() && order.action() != v1::Organise::ACTION_END)
    return Refusal{v1::ERROR_CODE_EVENT_CLOSED};

  std::variant<Entrant*, Refusal> subject = nullptr;
  switch (order.action()) {
    case v1::Organise::ACTION_START:
      if (has_started()) break;
      if (!is_arena() && scores_.entrants_left() < 2)
        return bad_request("a round robin needs at least two entrants");
      start(changes);
      break;
    case v1::Organise::ACTION_END:
      if (is_finished()) break;
      end_now(changes);
      awaiting_end_.push_back(asker);
      return std::nullopt;
    case v1::Organise::ACTION_REMOVE:
      context_.outbox.charge(
          asker, price::of(roster_.size() + scores_.games().size(), price::kEntrantRanked));
      subject = remove(order.subject(), changes);
      break;
    case v1::Organise::ACTION_ENTER: subject = enter_program(order, asker.payer, changes); break;
    default: return unknown_request();
  }
  if (auto* refusal = std::get_if<Refusal>(&subject)) return std::move(*refusal);
  v1::ServerFrame frame = place_of(std::get<Entrant*>(subject));
  frame.mutable_place()->set_organiser(true);
  frame.mutable_place()->clear_match();
  frame.mutable_place()->clear_token();
  changes.answer(asker, frame);
  return std::nullopt;
}

std::variant<Entrant*, Refusal> Event::enter_program(const v1::Organise& order, Payer payer,
                                                     Changes& changes) {
  const auto game = lobby_.games().find(terms_.game());
  if (game == lobby_.games().end()) return lobby_.unknown_game();
  std::variant<Player, Refusal> named =
      program_player(*game->second, order.subject(), context_.limits);
  if (auto* refusal = std::get_if<Refusal>(&named)) return std::move(*refusal);
  Player& player = std::get<Player>(named);

  std::optional<items::PlayerProgram> uploaded;
  if (player.program == Player::Program::kUploaded) {
    if (!context_.ledger.may_upload(payer)) return Refusal{v1::ERROR_CODE_TOO_MANY_UPLOADS};
    if (!uploaded.emplace().ParseFromString(order.assembled()) || !from_stored(*uploaded))
      return Refusal{v1::ERROR_CODE_BAD_PROGRAM};
    context_.ledger.count_upload(payer, uploaded->words_size() * sizeof(std::uint32_t));
  }

  const auto same = std::ranges::find_if(roster_, [&](const Entrant& each) {
    return each.player.program == player.program && each.player.name == player.name &&
           !scores_.is_removed(each.number);
  });
  if (same != roster_.end() && has_started()) return &roster_[same->number];
  Entrant* entrant = same != roster_.end() ? &roster_[same->number] : nullptr;
  if (entrant == nullptr) {
    if (auto objection = objection_to_entrant()) return *objection;
    if (std::cmp_greater_equal(std::ranges::count_if(roster_, &Entrant::is_program), kMostPrograms))
      return closed(fmt::format("an event takes at most {} LC-2 players", kMostPrograms));
    // Nobody has a token with a random digest, so nobody can take its seats.
    player.token = {context_.settings.random_bits(), context_.settings.random_bits()};
    entrant = &add_entrant(std::move(player), changes);
    waiting_since_[entrant->number] = context_.now;
  }
  entrant->uploaded = std::move(uploaded);
  if (entrant->uploaded) changes.items.push_back(Roster::item_for_program(*entrant));
  return entrant;
}

// `subject` is a tag, a name, or both, as in "Sam#k7qx2".
std::variant<Entrant*, Refusal> Event::remove(const std::string& subject, Changes& changes) {
  const std::optional<Tag> tag = parse_tag(subject.substr(subject.rfind('#') + 1));
  Entrant* entrant = tag ? roster_.find(*tag) : nullptr;
  if (entrant == nullptr) {
    const auto lower = [](char letter) { return lc2::to_lower(letter); };
    std::vector<EntrantNumber> named;
    for (const Entrant& each : roster_) {
      if (!scores_.is_removed(each.number) &&
          std::ranges::equal(each.player.name, subject, {}, lower, lower))
        named.push_back(each.number);
    }
    if (named.empty()) return bad_request("no entrant has that tag or name");
    if (named.size() > 1)
      return bad_request("several entrants have that name; give the tag of one");
    entrant = &roster_[named.front()];
  }
  if (scores_.is_removed(entrant->number)) return entrant;

  scores_.remove(entrant->number);
  waiting_since_.erase(entrant->number);
  save(*entrant, changes);
  tell(*entrant, changes);
  act_at_ = {};
  changes.effects.emplace_back([this, match = entrant->match] {
    if (lobby_.knows(match)) context_.outbox.to_match(match, End{End::Cause::kPlayerRemoved});
  });
  return entrant;
}

v1::ServerFrame Event::place_of(const Entrant* entrant) const {
  v1::ServerFrame frame;
  v1::Place& place = *frame.mutable_place();
  if (entrant == nullptr) return frame;
  const bool is_removed = scores_.is_removed(entrant->number);
  describe(*entrant, is_removed ? 0 : scores_.rank_of(entrant->number), *place.mutable_standing());
  place.set_removed(is_removed);
  place.set_organiser(bytes_of(entrant->player.person) == terms_.organiser());
  const auto game = live_.find(entrant->match);
  if (game != live_.end() && game->second.is_stored && !game->second.is_forfeit && !is_removed) {
    place.set_match(to_string(game->first));
    place.set_token(entrant->token);
  }
  return frame;
}

void Event::tell(const Entrant& entrant, Changes& changes) const {
  if (entrant.channel) changes.answer(*entrant.channel, place_of(&entrant));
}

v1::ServerFrame Event::games_from(std::size_t first) const {
  v1::ServerFrame frame;
  v1::EventGameList& list = *frame.mutable_event_game_list();
  const std::span<const EventGame> games = scores_.games();
  for (std::size_t at = first; at < games.size(); ++at) {
    if (list.games_size() == kMostGamesInAnswer) {
      list.set_next(static_cast<std::uint32_t>(at));
      break;
    }
    const EventGame& game = games[at];
    if (!scores_.counts(game)) continue;
    const Entrant& x = roster_[game.entrants.x];
    const Entrant& o = roster_[game.entrants.o];
    v1::EventGame& out = *list.add_games();
    out.set_match(to_string(game.match));
    out.set_result(game.result);
    out.set_x_name(name_of(x));
    out.set_x_tag(to_string(x.player.tag));
    out.set_x_points(game.points_of(v1::SEAT_X));
    out.set_x_bot(x.player.is_bot);
    out.set_o_name(name_of(o));
    out.set_o_tag(to_string(o.player.tag));
    out.set_o_points(game.points_of(v1::SEAT_O));
    out.set_o_bot(o.player.is_bot);
  }
  return frame;
}

}  // namespace ttt::server
