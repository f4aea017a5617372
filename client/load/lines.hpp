// The load's connections, and which player or spectator each channel on them is.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "load/results.hpp"
#include "ttt/client/connection.hpp"

namespace ttt::load {

class Table;

struct Viewer {
  Table* table = nullptr;
  std::size_t line = 0;
  client::ChannelId channel = 0;  // 0 for none.
  std::uint32_t seen = 0;
  v1::Seat seat = v1::SEAT_UNSPECIFIED;
  bool is_current = false;  // It has seen the answer to the last key.
  bool is_done = true;      // With its channel's game. The channel may stay open until the next.
};

class Lines {
 public:
  Lines(boost::asio::io_context& io, const client::Dialer& dialer, std::size_t count,
        std::size_t most_connecting, Results& results);
  ~Lines();

  // Connects the viewer's line if need be, in its turn, and leaves any channel it had.
  void open(Viewer& viewer, v1::ClientFrame request);
  void leave(Viewer& viewer);
  client::Connection& of(const Viewer& viewer);

  std::size_t size() const { return lines_.size(); }
  bool can_connect() const { return connecting_ < most_connecting_; }

  std::function<void()> on_connected;
  std::function<void()> on_failed;

 private:
  class Line;

  void open_waiting();

  boost::asio::io_context& io_;
  const client::Dialer& dialer_;
  Results& results_;
  std::vector<std::unique_ptr<Line>> lines_;
  std::size_t connecting_ = 0;
  std::size_t most_connecting_;
  std::map<Viewer*, v1::ClientFrame> waiting_;  // To connect.
};

}  // namespace ttt::load
