// A link that another node dialled. It brings that node's clients to our matches.
#pragma once

#include <map>

#include "cluster/peer_link.hpp"

namespace ttt::server {

class InboundLink final : public PeerLink {
 public:
  using PeerLink::PeerLink;

  void send_back(const Return& reply);

  // The Detach to send a match when this viewer's link is lost. It excuses the viewer's absence.
  static Detach loss_of(const Attached& attached);

 private:
  void on_frame(const cluster::Frame& frame) override;
  void on_lost() override;
  void pass_on(Relayed& relayed, const ReplyTo& sender);

  std::multimap<std::pair<Id, OpeningKey>, Detach> viewers_;
};

}  // namespace ttt::server
