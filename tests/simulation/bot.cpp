#include "simulation/bot.hpp"

#include <stdexcept>

#include "ttt/names.hpp"

namespace ttt::simulation {

void require(bool holds, const char* what_must_hold) {
  if (!holds) throw std::runtime_error(std::string("expected that ") + what_must_hold);
}

void Bot::open() {
  v1::ClientFrame request;
  const bool is_spectator =
      role_ == Role::kWatch || role_ == Role::kFollow || role_ == Role::kScoreboard;
  if (role_ == Role::kScoreboard && !rumours_.tallies.empty()) match_ = rumours_.tallies.front();
  if (!match_.empty() && is_spectator) {
    request.mutable_watch()->set_match(match_);
  } else if (!match_.empty()) {
    request.mutable_resume()->set_token(token_);
    request.mutable_resume()->set_match(match_);
  } else if (role_ == Role::kPlay) {
    request.mutable_play()->set_token(token_);
  } else if (role_ == Role::kHost) {
    request.mutable_host()->set_token(token_);
    if (dice_.one_in(3)) request.mutable_host()->mutable_clock()->set_initial_ms(3000);
  } else if (role_ == Role::kChallenger) {
    request.mutable_host()->set_token(token_);
    request.mutable_host()->set_against("easy");
    if (dice_.one_in(3)) request.mutable_host()->set_player("easy");
  } else if (role_ == Role::kJoin && !rumours_.invites.empty()) {
    request.mutable_join()->set_token(token_);
    request.mutable_join()->set_invite(rumours_.invites[dice_.below(rumours_.invites.size())]);
  } else if (role_ == Role::kWatch && !rumours_.matches.empty()) {
    request.mutable_watch()->set_match(
        std::next(rumours_.matches.begin(), static_cast<int>(dice_.below(rumours_.matches.size())))
            ->first);
  } else if (role_ == Role::kFollow) {
    request.mutable_watch();
  } else {
    return;
  }
  display_.clear();
  state_.Clear();
  has_asked_to_play_ = request.has_play();
  channel_ = session_->open(request);
}

void Bot::wish(v1::Attend::Wish wish) {
  v1::Attend request;
  request.set_me(secret_);
  request.set_wish(wish);
  session_->attend(*event_channel_, request);
}

void Bot::attend_event() {
  if (role_ == Role::kOrganiser && !is_asking_) organise();
  if (rumours_.event.empty()) return;
  if (!event_channel_) {
    v1::ClientFrame request;
    request.mutable_watch()->set_match(rumours_.event);
    event_channel_ = session_->open(request);
    wish(v1::Attend::WISH_ENTER);
  } else if (((state_.has_outcome() || is_turned_away_) &&
              std::exchange(asked_after_, match_) != match_) ||
             (dice_.one_in(40) && std::exchange(is_paused_, false))) {
    wish(v1::Attend::WISH_ENTER);
  } else if (dice_.is_hostile && dice_.one_in(100)) {
    is_paused_ = true;
    wish(v1::Attend::WISH_PAUSE);
  }
}

void Bot::organise() {
  v1::ClientFrame frame;
  if (rumours_.event.empty()) {
    v1::CreateEvent& request = *frame.mutable_create_event();
    request.set_me(secret_);
    request.set_token(secret_);
    request.set_arena_ms(dice_.one_in(2) ? 8'000 : 0);
    is_asking_ = true;
    return session_->ask(0, frame);
  }
  v1::Organise& order = *frame.mutable_organise();
  order.set_me(secret_);
  if (event_.phase() == v1::PHASE_WAITING && !std::exchange(has_entered_program_, true) &&
      dice_.one_in(2)) {
    order.set_action(v1::Organise::ACTION_ENTER);
    order.set_subject("easy");
  } else if (event_.phase() == v1::PHASE_WAITING && event_.entrants() >= 2) {
    order.set_action(v1::Organise::ACTION_START);
  } else if (event_.phase() == v1::PHASE_PLAYING && !rumours_.damaged.empty() &&
             !dice_.is_hostile) {
    order.set_action(
        v1::Organise::ACTION_END);  // It may be waiting for a damaged match on another node.
  }
  is_asking_ = order.action() != v1::Organise::ACTION_UNSPECIFIED;
  if (is_asking_) session_->ask(*event_channel_, frame);
}

void Bot::on_answer(client::ChannelId channel, const v1::ServerFrame& answer) {
  if (answer.has_event()) rumours_.event = answer.event().event();
  const v1::Place& place = answer.place();
  if (channel == 0 || !place.has_standing() || place.standing().bot()) is_asking_ = false;
  is_paused_ |= place.standing().paused();
  if (place.displaced())
    return wish(v1::Attend::WISH_NEXT);  // By a request from before it was killed.
  if (place.match().empty() || place.match() == match_) return;
  if (channel_) session_->leave(*std::exchange(channel_, std::nullopt));
  match_ = place.match();
  token_ = place.token();
  seat_ = v1::SEAT_UNSPECIFIED;
  state_.Clear();
  is_turned_away_ = false;
}

void Bot::act() {
  if (is_in_event()) attend_event();
  if (role_ == Role::kEntrant && match_ != rumours_.match_for_entrants) {
    if (channel_) session_->leave(*std::exchange(channel_, std::nullopt));
    match_ = rumours_.match_for_entrants;
    seat_ = v1::SEAT_UNSPECIFIED;
    is_turned_away_ = false;
  }
  if (!channel_) return open();
  if (seat_ == v1::SEAT_UNSPECIFIED) return;
  if (state_.has_outcome()) {
    if (wants_rematch_ && state_.players_size() == 2) session_->offer_rematch(*channel_);
  } else if (session_->can_press(*channel_)) {
    const char key = dice_.one_in(100) ? 'q' : "123456789z "[dice_.below(11)];
    rumours_.matches[match_].keys_sent[{seat_, find_player(state_, seat_)->next_key()}].insert(key);
    session_->press(*channel_, key);
  } else if (dice_.one_in(400)) {
    session_->resign(*channel_);
  }
}

void Bot::restart() {
  session_.emplace(*this, [] {}, static_cast<std::uint32_t>(1 + dice_.below(UINT32_MAX)));
  has_asked_to_play_ = false;
  channel_.reset();
  is_turned_away_ = false;
  event_channel_.reset();
  event_.Clear();
  is_asking_ = false;
}

void Bot::on_opened(client::ChannelId channel, const v1::Opened& opened) {
  if (channel == event_channel_) return;
  match_ = opened.match();
  seat_ = opened.seat();
  if (!opened.invite().empty()) rumours_.invites.push_back(opened.invite());
}

void Bot::on_update(client::ChannelId channel, std::string_view display, const v1::State* state) {
  if (channel == event_channel_) {
    event_ = state->event();
    if (event_.phase() != v1::PHASE_FINISHED) return;
    if (!rumours_.final_standings) rumours_.final_standings = event_;
    return require(rumours_.final_standings->SerializeAsString() == event_.SerializeAsString(),
                   "everyone sees the same final standings");
  }
  if (role_ == Role::kScoreboard) {
    state_ = *state;
    rumours_.most_shown[match_] = std::max(rumours_.most_shown[match_], state->draws());
    return;
  }
  Evidence& evidence = rumours_.matches[match_];
  display_ += display;
  require(display_.starts_with(evidence.display) || evidence.display.starts_with(display_),
          "every viewer's bytes are a prefix of one history");
  if (display_.size() > evidence.display.size()) {
    evidence.display = display_;
    evidence.has_news = true;
  }
  if (state == nullptr) return;
  state_ = *state;
  if (!state->has_outcome()) return;
  if (!evidence.outcome) evidence.outcome = state->outcome();
  require(evidence.outcome->SerializeAsString() == state->outcome().SerializeAsString(),
          "everyone sees one outcome");
  if (state->rematch().empty() || !std::exchange(wants_rematch_, false)) return;
  session_->leave(channel);
  match_ = state->rematch();
  open();
}

void Bot::on_refused(client::ChannelId channel, const v1::Error& error) {
  if (channel == event_channel_ && !error.retry()) {
    require(error.code() == v1::ERROR_CODE_EVENT_CLOSED,
            "an event refuses only those who are late");
    is_asking_ = false;
  }
  if (error.retry() || error.scope() != v1::SCOPE_CHANNEL) return;
  // A request from before this client was killed may still be on its way, and take the seat.
  if (error.code() == v1::ERROR_CODE_SEAT_RESUMED) return channel_.reset();
  if (error.code() == v1::ERROR_CODE_MATCH_DAMAGED) {
    require(role_ != Role::kFollow || !match_.empty(), "a follower is given a match that works");
    // One who asked to be paired may have been moved to a match that it never heard of.
    require(match_.empty() || has_asked_to_play_ ? !rumours_.damaged.empty()
                                                 : rumours_.damaged.contains(match_),
            "damage stays where it is");
  } else if (role_ != Role::kEntrant || rumours_.matches.contains(match_)) {
    // An entrant may have been told of a match whose creation was reported lost.
    require(match_.empty() && role_ == Role::kJoin,
            "only a joiner who came too late is turned away");
  }
  has_asked_to_play_ = false;
  is_turned_away_ = true;
}

void Bot::require_up_to_date(
    const std::function<std::size_t(const std::string&)>& count_of_tally) const {
  if (is_turned_away_ || match_.empty()) return;
  if (role_ == Role::kScoreboard) {
    return require(state_.draws() == count_of_tally(match_), "an actor's viewers catch up with it");
  }
  require(state_.has_outcome(), "every viewer learns how the match ended");
  require(display_ == rumours_.matches.at(match_).display,
          "every viewer ends with the whole display");
}

}  // namespace ttt::simulation
