// All that a run needs from outside: the time, an alarm and links to the server. The real one is in
// run.cpp. Tests give a fake clock and a stand-in server, whose true latencies they know.
#pragma once

#include <memory>

#include "ttt/client/connection.hpp"

namespace ttt::load {

using client::Clock;

class World {
 public:
  // It connects by itself, and again whenever it is lost.
  class Link {
   public:
    virtual ~Link() = default;

    virtual client::Session& session() = 0;
    // Sends what is waiting, closes, and connects again with no pause.
    virtual void drop() = 0;
    // The server that it was meant for, if it is at another.
    virtual std::optional<Address> missed_server() const = 0;
  };

  virtual Clock::time_point now() const = 0;
  // Has Pacer::wake called then, in place of any earlier request.
  virtual void wake_at(Clock::time_point time) = 0;
  virtual std::unique_ptr<Link> connect(client::ConnectionObserver& observer,
                                        std::size_t index) = 0;
  virtual void finish() = 0;

 protected:
  ~World() = default;
};

inline Clock::duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

inline double in_seconds(Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

}  // namespace ttt::load
