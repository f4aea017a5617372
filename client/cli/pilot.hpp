// Runs the player that --player names, on this computer, for one match.
#pragma once

#include <functional>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

#include "lc2/players/command.hpp"
#include "lc2/players/named_player.hpp"

namespace ttt::cli {

class Pilot {
 public:
  using Done = std::function<void(const lc2::players::Answer&)>;

  // Starts a command at once, so that a wrong name is found before a seat is taken.
  Pilot(boost::asio::io_context& io, lc2::players::NamedPlayer player);

  // Throws std::runtime_error if it cannot play that game.
  void sit_at(std::string_view game) { program_ = player_.program_for(game); }
  void think(std::string position, const Done& done);

 private:
  void await_answer(const Done& done);

  lc2::players::NamedPlayer player_;
  lc2::players::ProgramPtr program_;
  std::optional<lc2::players::Command> command_;
  boost::asio::posix::stream_descriptor answers_;
  std::uint64_t seed_;
};

}  // namespace ttt::cli
