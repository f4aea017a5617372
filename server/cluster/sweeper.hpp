// A node's regular visits to the store, which are called sweeps. A sweep adopts matches and actors
// whose node has gone, and brings back what other nodes have changed: shared items, results for
// this node's actors, and the format.
#pragma once

#include <list>

#include "cluster/router.hpp"
#include "items/actors.hpp"
#include "items/shared_items.hpp"

namespace ttt::server {

class Sweeper {
 public:
  struct Parts {
    Lobby& lobby;
    Actors& actors;
    SharedItems& shared;
    Router& router;
  };

  Sweeper(Context& context, Parts parts, NodeId own)
      : context_(context), parts_(parts), own_(own) {}

  // `members` must be in order of ID. A node's position there decides which share of the ownerless
  // matches and actors it adopts.
  void set_members(const std::vector<Member>& members);
  const std::vector<Member>& members() const { return members_; }

  // Asks every other node to sweep now. `then` is called when all have, or when any that does not
  // answer has had time to sweep by itself.
  void refresh_others(std::function<void()> then);

  void handle(const Swept& swept);
  void handle(const Notice& notice);
  void tick();

 private:
  struct Refresh {
    std::uint32_t number;
    std::vector<NodeId> awaited;
    Time until;
    std::function<void()> then;
  };

  void sweep();
  void finish_refreshes();

  Context& context_;
  Parts parts_;
  NodeId own_;
  std::vector<Member> members_;
  Time sweep_at_;
  std::uint32_t sweeps_ = 0;
  bool is_sweeping_ = false;

  std::list<Refresh> refreshes_;
  std::uint32_t last_refresh_ = 0;
  // Other nodes' requests. Only a sweep that starts after a request can answer it.
  std::vector<Notice> for_next_sweep_;
  std::vector<Notice> for_this_sweep_;
};

}  // namespace ttt::server
