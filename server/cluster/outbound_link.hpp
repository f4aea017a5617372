// A link that this node dialled. It carries our clients' requests to the other node's matches.
#pragma once

#include <map>

#include "cluster/peer_link.hpp"

namespace ttt::server {

class OutboundLink final : public PeerLink {
 public:
  using PeerLink::PeerLink;

  void forward(const NodeRequest& request);
  void tell(const Notice& notice);

 private:
  void on_ready() override;
  void on_frame(const cluster::Frame& frame) override;
  void on_lost() override;

  // Requests that have reserved room in a client's queue. If the link is lost, they are refused.
  std::multimap<OpeningKey, ReplyTo> unanswered_;
  bool was_ready_ = false;
};

}  // namespace ttt::server
