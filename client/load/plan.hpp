// What a run is to do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ttt::load {

// The ways in which a load can resemble people. With none of them, every match is an invite.
struct Mix {
  // Each of these is a share, from 0 to 1.
  std::optional<double> browsers;  // Of connections. Without it, they go to each server in turn.
  double pairing = 0;              // Of matches of two people.
  double clocks = 0;               // Of invites.
  double rematches = 0;            // Of games of two people.
  double leavers = 0;              // Of players, after a game with no rematch.
  double remembered = 0;           // Of players.
  double computer = 0;             // Of matches.

  std::string level = "medium";  // The computer's.
  double visitors = 0;           // In the lobby, for each match.
  double audience = 0;           // Spectators for each match, who gather on a few of the matches.
  std::uint32_t entrants = 0;    // Of one arena, besides the matches.
};

inline constexpr double kMostForEachMatch = 1'000;  // Visitors, or spectators in the audience.

// Picks that share of all the indexes, evenly spaced.
bool is_among(double share, std::size_t index);

struct Plan {
  std::string servers;
  std::string scenario;
  std::vector<std::string> games{"classic"};  // The matches take these in turn.
  std::string keys;
  std::string program_file;
  std::uint32_t threads = 1;
  std::uint32_t matches = 0;
  std::uint32_t spectators = 0;   // For each match.
  std::uint32_t connections = 0;  // 0 for one to each person.
  std::uint64_t seed = 1;
  double duration_seconds = 10;
  double warm_up_seconds = 0;
  double ramp_seconds = 0;
  double think_ms = 0;
  double drop_rate = 0;
  std::optional<double> moves_per_second;  // Makes it open loop.
  std::optional<double> hold_seconds;
  Mix mix;
  bool stops_at_error = false;

  // These are for one thread's share of a larger plan.
  std::uint32_t thread = 0;
  std::uint32_t first_match = 0;
  std::uint32_t matches_of_other_threads = 0;
  std::string event;

  Plan share_of(std::uint32_t one_thread) const;

  // A match's index is among those of all the threads.
  const std::string& game_of(std::size_t match) const { return games[match % games.size()]; }
  std::size_t spectators_of(std::size_t match) const;

  std::size_t all_spectators() const;
  std::size_t visitors() const;
  std::size_t people() const;
  std::size_t sockets() const;
  bool shares_sockets() const { return sockets() < people(); }
};

}  // namespace ttt::load
