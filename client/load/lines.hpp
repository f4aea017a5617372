// The load's connections, and which player or spectator each channel on them is.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "load/meter.hpp"
#include "load/world.hpp"

namespace ttt::load {

class Table;

struct Viewer {
  enum class Stage : std::uint8_t { kDone, kAtMatch, kOfferingRematch, kAtEvent };

  Table* table = nullptr;
  std::size_t line = 0;
  client::ChannelId channel = 0;  // 0 for none. It may stay open after its game, until the next.
  std::uint32_t seen = 0;
  v1::Seat seat = v1::SEAT_UNSPECIFIED;
  Stage stage = Stage::kDone;
  bool is_current = false;      // It has seen the answer to the last key.
  bool awaits_move = false;     // It has yet to see the table's last move, which is being timed.
  bool is_dropped = false;      // On purpose, and it is not yet back.
  std::optional<Timing> timed;  // Its opening or its resuming, which began at `asked_at`.
  Clock::time_point asked_at;
};

class Lines {
 public:
  Lines(World& world, std::size_t count, std::size_t most_connecting, Results& results,
        Meter& meter);
  ~Lines();

  // The line for one more person. When there are no more, they are shared out in turn.
  std::size_t take_next();

  // Connects the viewer's line if need be, in its turn, and leaves any channel it had.
  void open(Viewer& viewer, v1::ClientFrame request);
  // It has no use for an opening that has not been sent.
  void call_off(Viewer& viewer);
  // Does nothing if the line is behind with its lists, or cannot connect yet.
  void ask_for_lists(std::size_t line, std::span<const v1::List> requests);

  // Accounts for the lists that have not come by the end of the run.
  void stop_waiting();

  void drop(std::size_t line);
  // Its person leaves and another arrives, on a new connection. A shared line stays as it is.
  void replace(std::size_t line);
  void replace(Viewer& viewer);

  // The viewer must have a channel.
  client::Session& session_of(const Viewer& viewer);

  bool can_connect() const { return connecting_ < most_connecting_; }

  std::function<void()> on_connected;
  std::function<void()> on_failed;

 private:
  class Line;

  Line* connect(std::size_t line);  // Null if it must wait for its turn.
  bool is_shared(std::size_t line) const { return line + lines_.size() < people_; }
  void leave(Viewer& viewer);
  void open_waiting();

  World& world_;
  Results& results_;
  Meter& meter_;
  std::vector<std::unique_ptr<Line>> lines_;
  std::size_t people_ = 0;
  std::size_t connecting_ = 0;
  std::size_t most_connecting_;
  std::map<Viewer*, v1::ClientFrame> waiting_;  // To connect.
};

}  // namespace ttt::load
