// What is stored of a match: one record, and a log of keys. The machine is deterministic, so the
// display, the turn and the clocks all follow from those.
#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/format.hpp"
#include "model/game.hpp"
#include "model/ids.hpp"
#include "model/reply_to.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::server {

inline constexpr std::array kSeats{v1::SEAT_X, v1::SEAT_O};

template <typename T>
struct PerSeat {
  T x{};
  T o{};

  T& operator[](v1::Seat seat) { return seat == v1::SEAT_X ? x : o; }
  const T& operator[](v1::Seat seat) const { return seat == v1::SEAT_X ? x : o; }
};

struct Player {
  // What the server runs for a seat. The three levels are as in lc2::players::kLevels. These
  // numbers are stored.
  enum class Program : std::uint8_t { kNone, kEasy, kMedium, kHard, kUploaded };

  std::string name;
  TokenDigest token{};
  std::uint32_t earlier_wins = 0;  // Wins in the earlier matches of this series.
  bool is_bot = false;             // A program chooses the moves, either on a client or here.
  Program program = Program::kNone;
  Tag tag = Tag::kNone;
  Person person{};

  bool operator==(const Player&) const = default;
};

struct TimeControl {
  std::uint32_t initial_ms = 0;  // 0 for no clock.
  std::uint32_t increment_ms = 0;

  auto operator<=>(const TimeControl&) const = default;
};

struct Outcome {
  v1::Result result = v1::RESULT_NONE;
  v1::Reason reason = v1::REASON_FAULT;
  std::string detail;

  bool operator==(const Outcome&) const = default;
};

struct MatchRecord {
  MatchId id = MatchId::kNone;
  Serial serial = 0;
  GamePtr game;
  TimeControl clock;
  Invite invite = Invite::kNone;  // With none, a free seat is filled by pairing.
  bool is_listed = true;
  bool is_open = false;        // Lists show the invite, so anyone may take the free seat.
  bool pairs_bots = false;     // Besides that, the seat is filled by pairing with a bot.
  bool was_host_away = false;  // Whether the host was disconnected when the opponent came.
  bool is_hurried = false;     // Its programs do not pause for the sake of spectators.
  lc2::Word seed = 0;
  Format format = Format::kVersion01;  // The format at its creation, whose rules it keeps.
  PerSeat<std::optional<Player>> players;
  MatchId rematch_of = MatchId::kNone;
  std::vector<Id> readers;  // The actors that are to be given its result.
  // Who pays for its programs' thinking. With kServer, it is whoever last set the match to work.
  Payer programs_payer = Payer::kServer;
  std::uint32_t earlier_draws = 0;
  // Set with the outcome. A write that was reported lost may have left one key more in the log.
  std::uint32_t final_key_count = 0;
  std::optional<Outcome> outcome;
  std::shared_ptr<const std::string>
      as_stored;  // The stored bytes, only if they have fields from a later release.

  v1::Phase phase() const;
  bool has_opponents() const { return players.x && players.o; }
  bool waits_to_be_paired() const {
    return (invite == Invite::kNone || pairs_bots) && phase() == v1::PHASE_WAITING;
  }
  // Any stranger may take the free seat, for as long as the first player is there.
  bool waits_for_anyone() const {
    return (invite == Invite::kNone || is_open) && phase() == v1::PHASE_WAITING;
  }
  Player::Program program_in(v1::Seat seat) const {
    return players[seat] ? players[seat]->program : Player::Program::kNone;
  }
  bool is_program(v1::Seat seat) const { return program_in(seat) != Player::Program::kNone; }
  bool is_between_programs() const { return is_program(v1::SEAT_X) && is_program(v1::SEAT_O); }
  int uploaded_players() const;
  // The event that made this match, if one did.
  Id event() const {
    return readers.empty() || !is_event(readers.front()) ? Id::kNone : readers.front();
  }
  // It ended while its second seat was still free.
  bool was_cancelled() const { return outcome && !has_opponents() && game->seats.size() > 1; }
  // Whether a spectator who asks for any match may be given this one. A game of one seat may stand
  // idle for a day, so it is left out.
  bool can_be_followed() const { return is_listed && has_opponents() && !outcome; }
  std::optional<v1::Seat> seat_of(const TokenDigest& token) const;

  // The running score, this match included.
  std::uint32_t wins(v1::Seat seat) const;
  std::uint32_t draws() const;
};

// A record is never changed, only replaced, so threads can share one.
using RecordPtr = std::shared_ptr<const MatchRecord>;

// A copy that is in no list and has no names, or `record` itself if it is already like that.
RecordPtr hidden(const RecordPtr& record);

// A stored match that cannot be read or replayed.
struct Damage {
  MatchId match;
  std::string why;
};

struct LoggedKey {
  std::uint32_t thinking_ms = 0;
  char key = '\0';

  bool operator==(const LoggedKey&) const = default;
};

void describe(const TimeControl& clock, v1::Clock& out);
void describe(const Outcome& outcome, v1::Outcome& out);
void describe(const MatchRecord& record, v1::MatchSummary& out);

}  // namespace ttt::server
