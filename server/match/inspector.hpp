// Works on the requests of a match's machine view, a slice of each in turn. A match has an
// Inspector only while somebody waits for such an answer.
#pragma once

#include <list>

#include "match/inquiry.hpp"
#include "messages/context.hpp"

namespace ttt::server {

class Inspector {
 public:
  explicit Inspector(const MatchState& match) : match_(match) {}

  // `frame` is an Inspect, a Seek or a Peek.
  void ask(const v1::ClientFrame& frame, const ReplyTo& reply_to, Outbox& outbox);
  // Nothing more is done for a viewer who has left.
  void forget(const ReplyTo& viewer, Outbox& outbox);

  bool is_busy() const { return !waiting_.empty(); }
  Payer payer() const { return waiting_.front().reply_to.payer; }
  void run_slice(Context& context);

 private:
  struct Waiting {
    ReplyTo reply_to;
    std::unique_ptr<Inquiry> inquiry;
  };

  const MatchState& match_;
  std::list<Waiting> waiting_;
};

}  // namespace ttt::server
