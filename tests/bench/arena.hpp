// A crowd that plays in one arena of classic, on a thread of its own. Each entrant has a
// connection, thinks before each move, and asks for the next match as soon as the last has ended.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "ttt/client/connection.hpp"

namespace ttt::bench {

class Arena {
 public:
  // Returns once everyone has entered and the arena has started.
  Arena(const std::string& address, int entrants, std::chrono::milliseconds mean_thinking);
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  const std::string& event() const { return event_; }
  // Since the last call: how long each entrant waited for a seat after a result, in microseconds.
  std::vector<double> take_waits();

 private:
  class Entrant;

  boost::asio::io_context io_{1};
  client::Dialer dialer_;
  std::chrono::milliseconds mean_thinking_;
  std::string event_;
  std::vector<std::unique_ptr<Entrant>> entrants_;
  std::atomic<int> entered_ = 0;
  std::mutex mutex_;
  std::vector<double> waits_;
  std::thread thread_;
};

}  // namespace ttt::bench
