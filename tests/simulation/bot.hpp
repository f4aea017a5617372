// A player or spectator in the simulation, on the real client logic.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>

#include "ttt/client/session.hpp"

namespace ttt::simulation {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }

  // While faults last, anything may be put off to a later round, or arrive in pieces.
  bool is_delayed() { return is_hostile && one_in(3); }
  std::size_t piece_size() { return is_hostile && one_in(4) ? 1 + below(100) : std::string::npos; }

  bool is_hostile = true;

 private:
  std::mt19937_64 random_;
};

// All that anyone has been shown of one match, or has sent to it.
struct Evidence {
  std::string display;
  std::optional<v1::Outcome> outcome;
  std::map<std::pair<v1::Seat, std::uint32_t>, std::set<char>> keys_sent;
  bool has_news = false;
};

struct Rumours {
  std::map<std::string, Evidence> matches;
  std::vector<std::string> invites;
  std::set<std::string> damaged;
  std::string match_for_entrants;
  std::vector<std::string> tallies;
  std::map<std::string, std::uint32_t> most_shown;  // By tally.
  std::string event;
  std::optional<v1::Event> final_standings;
};

// Throws std::runtime_error unless `holds`.
void require(bool holds, const char* what_must_hold);

class Bot final : public client::Observer {
 public:
  // An entrant plays the matches that are made for it, and a scoreboard watches a tally. A
  // challenger plays a program of the server's. A contestant plays in an event, and so does its
  // organiser.
  enum class Role {
    kPlay,
    kHost,
    kChallenger,
    kJoin,
    kWatch,
    kFollow,
    kEntrant,
    kScoreboard,
    kContestant,
    kOrganiser
  };

  static std::string token_of_entrant(v1::Seat seat) {
    return "the token of " + v1::Seat_Name(seat);
  }

  Bot(Role role, std::string token, Dice& dice, Rumours& rumours)
      : role_(role), token_(std::move(token)), dice_(dice), rumours_(rumours) {
    restart();
  }

  client::Session& session() { return *session_; }

  // Does what it can: asks for its match, moves, and now and then resigns or offers a rematch.
  void act();

  // Loses all but what a client saves, and starts again as `ttt resume` would.
  void restart();

  void require_up_to_date(
      const std::function<std::size_t(const std::string&)>& count_of_tally) const;
  bool is_asking_to_be_paired() const {
    return has_asked_to_play_ && state_.phase() == v1::PHASE_WAITING;
  }

 private:
  void open();
  bool is_in_event() const { return role_ >= Role::kContestant; }
  void attend_event();
  void organise();
  void wish(v1::Attend::Wish wish);
  void on_answer(client::ChannelId channel, const v1::ServerFrame& answer) override;
  void on_opened(client::ChannelId channel, const v1::Opened& opened) override;
  void on_update(client::ChannelId channel, std::string_view display,
                 const v1::State* state) override;
  void on_refused(client::ChannelId channel, const v1::Error& error) override;

  Role role_;
  std::string token_;
  std::string secret_ = token_;
  Dice& dice_;
  Rumours& rumours_;
  std::optional<client::Session> session_;
  std::optional<client::ChannelId> channel_;
  std::string match_;
  v1::Seat seat_ = v1::SEAT_UNSPECIFIED;
  std::string display_;
  v1::State state_;
  bool wants_rematch_ = role_ != Role::kEntrant && !is_in_event() && dice_.one_in(2);
  bool is_turned_away_ = false;
  bool has_asked_to_play_ = false;

  std::optional<client::ChannelId> event_channel_;
  v1::Event event_;
  std::string asked_after_;  // The match after which it last asked for another.
  bool is_asking_ = false;   // As the organiser.
  bool is_paused_ = false;
  bool has_entered_program_ = false;
};

}  // namespace ttt::simulation
