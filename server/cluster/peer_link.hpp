// One connection with another node: its frames, its heartbeat, and the handshake in which each end
// proves that it has the cluster's secret, without sending it.
//
// The proofs cover both nodes' IDs and, under TLS, a value that only this connection's two ends
// share. So nobody can stand in the middle, and a node's certificate need not name its address.
#pragma once

#include <string>
#include <tuple>

#include "cluster/cluster.pb.h"
#include "messages/context.hpp"
#include "messages/endpoint.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {

class PeerLinks;

class PeerLink : public Endpoint {
 public:
  // `dialled` is the node that this one dialled, or kNone if the other end dialled.
  PeerLink(PeerLinks& owner, Transport& transport, LinkId id, NodeId dialled);

  Endpoint& received(std::string_view bytes) final;
  void sent(std::size_t bytes) final { output_.erase(0, bytes); }
  void close(const Refusal& /*why*/) final { kill(); }
  void closed() final;

  void tick();
  // Closes the link without reporting its loss. This is for a node that has left the cluster, and
  // so has already forgotten the matches and channels that used the link.
  void abandon();

  bool is_ready() const { return handshake_ == Handshake::kDone && !is_closing(); }
  LinkId id() const { return id_; }
  NodeId other() const { return other_; }

 protected:
  virtual void on_ready() {}
  virtual void on_frame(const cluster::Frame& frame) = 0;
  virtual void on_lost() = 0;

  void send(const cluster::Frame& frame);

  Context& context_;

 private:
  enum class Handshake { kAwaitingChallenge, kAwaitingProof, kDone };

  bool shake_hands();
  void send_proof();
  std::string mac(bool is_diallers) const;

  PeerLinks& owner_;
  LinkId id_;
  NodeIdentity identity_;
  NodeId other_;
  bool was_dialled_here_;
  bool is_abandoned_ = false;
  Handshake handshake_;
  std::string own_nonce_;
  std::string other_nonce_;
  FrameReader reader_;
  cluster::Frame frame_;
  std::size_t unproven_bytes_ = 0;
  Time opened_at_;
  Time heard_at_;
  Time ping_at_;
};

}  // namespace ttt::server
