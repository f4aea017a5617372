// The viewers of one match or actor, counted by the gateway that they are at. A broadcast goes once
// to each gateway, and crosses once to each other node, however many viewers are there.
#pragma once

#include <boost/container/small_vector.hpp>

#include "messages/context.hpp"

namespace ttt::server {

class Viewers {
 public:
  bool is_empty() const { return gateways_.empty(); }
  std::uint32_t spectators() const { return spectators_; }
  // One address may have only a share of the places, so that it cannot keep everyone else out.
  bool has_place_for_spectator(const Context& context, Id id, Payer payer) const;

  void add(Context& context, Id id, const ReplyTo& viewer, bool is_spectator);
  void remove(Context& context, Id id, const Detach& detach);
  void broadcast(Outbox& outbox, Broadcast message) const;

 private:
  struct Gateway {
    using Place = std::pair<LinkId, ShardIndex>;

    Place place;
    std::uint32_t viewers;
  };

  auto find_gateway(const ReplyTo& viewer);

  boost::container::small_vector<Gateway, 2> gateways_;  // In order, so that a node's are together.
  std::uint32_t spectators_ = 0;
};

}  // namespace ttt::server
