// One connection with another node: its frames, its heartbeat, and the handshake in which each end
// proves that it has the cluster's secret, without sending it.
//
// The proofs cover both nodes' IDs and, under TLS, a value that only this connection's two ends
// share. So nobody can stand in the middle, and a node's certificate need not name its address.
#pragma once

#include <optional>
#include <string>

#include "cluster/cluster.pb.h"
#include "match/context.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {

// What a server is given when it joins, for as long as its lease lasts.
struct Term {
  NodeId node;
  std::string secret;
};

class NodeLink {
 public:
  NodeLink(Context& context, const Term& term, const PipeOpened& opened);

  void feed(const PipeRead& read);
  // The next request or reply, once the link is ready. It is valid until the next call.
  const cluster::Frame* next();
  void send(const cluster::Frame& frame);
  void tick();
  void close();

  bool is_ready() const { return phase_ == Phase::kReady; }
  bool is_broken() const { return phase_ == Phase::kBroken; }
  bool was_dialled_here() const { return was_dialled_here_; }
  NodeId other() const { return other_; }
  Pipe pipe() const { return pipe_; }

 private:
  enum class Phase { kAwaitingChallenge, kAwaitingProof, kReady, kBroken };

  bool shake_hands();
  void send_proof();
  std::string mac(bool is_diallers) const;

  Context& context_;
  const Term& term_;
  Pipe pipe_;
  NodeId other_;
  bool was_dialled_here_;
  Phase phase_;
  std::string own_nonce_;
  std::string other_nonce_;
  std::string binding_;
  FrameReader reader_;
  cluster::Frame frame_;
  std::size_t unproven_bytes_ = 0;
  Time opened_at_;
  Time ping_at_;
};

}  // namespace ttt::server
