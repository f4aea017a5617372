// Owns one shard's links with other nodes. If a message is for a link that has gone, this class
// tells any sender that is waiting on it.
#pragma once

#include <map>
#include <memory>

#include "cluster/peer_link.hpp"

namespace ttt::server {

class PeerLinks {
 public:
  explicit PeerLinks(Context& context) : context_(context) {}

  // `dialled` is the node that this one dialled, or kNone if the other end dialled.
  Endpoint& open(Transport& transport, NodeId dialled);

  void handle(const Forward& forward);
  void handle(const Return& reply);
  void handle(const Tell& tell);
  void handle(const NodeGone& gone);
  void tick();

  void join_cluster(NodeIdentity identity) { identity_ = std::move(identity); }
  void leave_cluster();

  std::size_t size() const { return links_.size(); }

  // The links call these.
  Context& context() const { return context_; }
  const NodeIdentity& identity() const { return identity_; }
  void forget(const PeerLink& link) { links_.erase(link.id()); }

 private:
  template <typename Kind>
  Kind* find_ready(LinkId id);

  Context& context_;
  NodeIdentity identity_{NodeId::kNone};
  std::map<LinkId, std::unique_ptr<PeerLink>> links_;
  std::uint32_t last_number_ = 0;
};

}  // namespace ttt::server
