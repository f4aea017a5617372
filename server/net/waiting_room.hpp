// Bounds the sockets that are open but are not players' connections. A newcomer is never turned
// away: whoever has been quiet longest is closed instead. So silent sockets cannot use the
// descriptors up, nor keep a health check out.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

namespace ttt::server {

// It is used from any thread.
class WaitingRoom : public std::enable_shared_from_this<WaitingRoom> {
 public:
  // A socket's place in the room. Destroying the Place gives it up.
  using Place = std::shared_ptr<void>;

  WaitingRoom(std::size_t most, std::size_t most_per_network)
      : most_(most), most_per_network_(most_per_network) {}

  // `evict` is called with the room's lock held, so it must post the closing of the socket and not
  // do it directly. With no `network`, only the overall limit applies.
  Place enter(std::optional<std::uint64_t> network, std::function<void()> evict);

 private:
  using Ticket = std::uint64_t;

  struct Guest {
    std::optional<std::uint64_t> network;
    std::function<void()> evict;
  };

  void remove(Ticket ticket);

  std::size_t most_;
  std::size_t most_per_network_;
  std::mutex mutex_;
  std::map<Ticket, Guest> guests_;
  std::map<std::uint64_t, std::set<Ticket>> by_network_;
  Ticket last_ticket_ = 0;
};

}  // namespace ttt::server
