// Finds the node that should serve each opening, which is a request to open a channel. It also
// keeps a link dialled to every other node. Each node is a whole server for its own matches and
// actors, and the store says which node has which.
#pragma once

#include <deque>
#include <map>

#include "cluster/peer_link.hpp"
#include "lobby/lobby.hpp"

namespace ttt::server {

class Router {
 public:
  Router(Context& context, const Lobby& lobby, NodeId own)
      : context_(context), lobby_(lobby), own_(own) {}

  // `members` is every node that holds a lease, including this one.
  void set_members(const std::vector<Member>& members);

  void handle(Opening& opening);
  void handle(const Unfollow& unfollow);
  void handle(Located& located);
  void handle(const Dialled& dialled);
  void tick();

  // Sends the notice to every other node, or to only one. Returns the nodes that it was meant for,
  // including any that had no link and so were not sent it.
  std::vector<NodeId> tell(const Notice& notice, std::optional<NodeId> only = std::nullopt);

  void count(Counters& counters) const;

 private:
  struct OtherNode {
    Address address;
    Time down_since;  // While it has no link.
    LinkId link = LinkId::kNone;
    Time dial_at;                                 // kNever while a dial is under way, or linked.
    std::deque<std::pair<Time, Routed>> waiting;  // Each waits for a link until its time.
    bool is_reported = false;
  };

  NodeId choose_node(const Opening& opening) const;
  void route(NodeId node, Routed routed);
  void send_to_all(const NodeRequest& request);
  void send_back(const Routed& routed, bool to_another_server);
  bool is_long_down(const OtherNode& other) const;
  void look_after(NodeId node, OtherNode& other);

  Context& context_;
  const Lobby& lobby_;
  NodeId own_;
  std::map<NodeId, OtherNode> others_;
  std::map<OpeningKey, ReplyTo> followers_;
};

}  // namespace ttt::server
