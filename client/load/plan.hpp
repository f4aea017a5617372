#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ttt::load {

// What the command line asks for.
struct Plan {
  std::string servers;
  std::vector<std::string> games{"classic"};  // The matches take these in turn.
  std::string keys;
  std::string program_file;
  std::uint32_t threads = 1;
  // For one thread's share.
  std::uint32_t thread = 0;
  std::uint32_t first_match = 0;
  std::uint32_t matches = 0;
  std::uint32_t spectators = 0;   // For each match.
  std::uint32_t connections = 0;  // 0 for one to each player and spectator.
  std::uint64_t seed = 1;
  double duration_seconds = 10;
  double ramp_seconds = 0;
  double think_ms = 0;
  double drop_rate = 0;
  std::optional<double> moves_per_second;  // Makes it open loop.
  std::optional<double> hold_seconds;

  const std::string& game_of(std::size_t match) const { return games[match % games.size()]; }
  std::size_t viewers_per_match() const { return std::size_t{2} + spectators; }

  std::size_t sockets() const {
    const std::size_t viewers = matches * viewers_per_match();
    return connections == 0 || connections > viewers ? viewers : connections;
  }
};

}  // namespace ttt::load
