// A node's housekeeping in the store. Above all, it takes over matches whose node has gone.
#pragma once

#include "lobby/lobby.hpp"

namespace ttt::server {

class Sweeper {
 public:
  Sweeper(Context& context, Lobby& lobby, NodeId own)
      : context_(context), lobby_(lobby), own_(own) {}

  // In the order of their IDs, which gives each its share.
  void set_members(const std::vector<Member>& members);
  const std::vector<Member>& members() const { return members_; }
  void handle(const Swept& swept);
  void tick();

 private:
  void sweep();

  Context& context_;
  Lobby& lobby_;
  NodeId own_;
  std::vector<Member> members_;
  Time sweep_at_;
  std::uint32_t sweeps_ = 0;
  bool is_sweeping_ = false;
};

}  // namespace ttt::server
