// One shard's links with other nodes. It owns them, and answers for those that have gone.
#pragma once

#include <map>
#include <memory>

#include "cluster/peer_link.hpp"

namespace ttt::server {

class PeerLinks {
 public:
  explicit PeerLinks(Context& context) : context_(context) {}

  // With no `dialled`, the other end dialled.
  Endpoint& open(Transport& transport, NodeId dialled);

  void handle(const Forward& forward);
  void handle(const Return& reply);
  void handle(const NodeGone& gone);
  void tick();

  void begin_term(Term term) { term_ = std::move(term); }
  void end_term();

  std::size_t size() const { return links_.size(); }

  // For its links.
  Context& context() const { return context_; }
  const Term& term() const { return term_; }
  void forget(const PeerLink& link) { links_.erase(link.id()); }

 private:
  template <typename Kind>
  Kind* find_ready(LinkId id);

  Context& context_;
  Term term_{NodeId::kNone};
  std::map<LinkId, std::unique_ptr<PeerLink>> links_;
  std::uint32_t last_number_ = 0;
};

}  // namespace ttt::server
