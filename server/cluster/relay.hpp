// Joins one node's gateways to the matches on the others. Each node is a whole server for its own
// matches; the store says which node has which.
//
// relay.cpp finds the node for each opening, and takes over matches whose node has gone.
// relay_links.cpp carries messages, and settles what a lost link leaves open at either end.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "cluster/node_link.hpp"
#include "cluster/wire.hpp"
#include "match/lobby.hpp"

namespace ttt::server {

class Relay {
 public:
  Relay(Context& context, Lobby& lobby, Term term);

  // Every node that holds a lease, this one too, in the order of their IDs.
  void set_members(std::vector<Member> members);

  void handle(Opening& opening);
  void handle(const Unfollow& unfollow);
  void handle(Located& located);
  void handle(const Swept& swept);
  void handle(Forward& forward);
  void handle(const Return& reply);
  void handle(const PipeOpened& opened);
  void handle(const PipeRead& read);
  void tick();

  void count(Tally& tally) const;

 private:
  using CallerKey = std::tuple<ShardIndex, std::uint32_t, std::uint32_t>;

  static CallerKey key_of(const Caller& caller) {
    return {caller.shard, caller.session, caller.opening};
  }

  struct Link {
    NodeLink wire;
    // Dialled here: the requests that hold room in a client's queue until they are answered.
    std::multimap<CallerKey, Caller> unanswered;
    // Dialled there: who is at our matches.
    std::multimap<std::pair<MatchId, CallerKey>, Detach> viewers;
  };

  struct OtherNode {
    Address address;
    LinkId link = LinkId::kNone;
    Time down_since = kNever;
    Time dial_at;
    std::deque<std::pair<Time, Routed>> waiting;  // For the link, until that time.
    bool is_reported = false;
  };

  // relay.cpp
  NodeId choose_node(const Opening& opening) const;
  void route(NodeId node, Routed routed);
  void accept(Routed routed);
  void send_back(const Routed& routed, bool to_another_server);
  void look_after(NodeId node, OtherNode& other);
  void sweep();

  // relay_links.cpp
  Link* ready_link(LinkId id);
  void send(Link& link, const Caller& caller, const NodeRequest& request);
  void on_ready(Link& link);
  void take(Link& link, NodeRequest request);
  void take(Link& link, const Return& reply);
  void drop(LinkId id);
  void drop_links_if(const std::function<bool(const NodeLink&)>& is_doomed);

  Context& context_;
  Lobby& lobby_;
  Term term_;
  std::vector<Member> members_;
  std::map<NodeId, OtherNode> others_;
  std::map<LinkId, Link> links_;
  std::map<Pipe, LinkId> links_by_pipe_;
  std::map<CallerKey, Caller> followers_;
  std::uint32_t last_link_ = 0;
  Time sweep_at_;
  bool is_sweeping_ = false;
};

}  // namespace ttt::server
