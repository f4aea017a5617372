// The machine view. Matches keep no trace, so this plays a match again from a checkpoint, and
// watches the step that was asked about. A match has one only while somebody waits for an answer.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "lc2/disassembler.hpp"
#include "match/match_state.hpp"
#include "messages/context.hpp"

namespace ttt::server {

class Inspector {
 public:
  explicit Inspector(const Game& game);

  void ask(const v1::Inspect& request, const ReplyTo& reply_to, const MatchState& match,
           Outbox& outbox);
  // Nothing more is done for a viewer who has left.
  void forget(const ReplyTo& viewer, Outbox& outbox);

  bool is_busy() const { return !requests_.empty(); }
  Payer payer() const { return requests_.front().reply_to.payer; }
  void run_slice(const MatchState& match, Outbox& outbox);

 private:
  struct Inspect {
    ReplyTo reply_to;
    std::uint32_t step;
    std::uint32_t first;
  };

  // The work on the first request.
  struct Replay {
    GameMachine machine;
    std::uint32_t step = 0;
    std::uint32_t executed = 0;  // Of the step in question.
    v1::Trace trace;
    std::map<lc2::Word, v1::Routine*> routines;
  };

  void start(const Inspect& request, const MatchState& match);
  Cost advance(const Inspect& request, const MatchState& match);
  bool skip(const Inspect& request);
  bool watch(const Inspect& request);
  void count(const lc2::CallStack::Place& place);
  void list(const lc2::Executed& executed, const lc2::CallStack::Place& place);
  std::string name_of_routine(lc2::Word address) const;

  lc2::LabelsByAddress labels_;
  std::deque<Inspect> requests_;
  std::optional<Replay> replay_;
};

}  // namespace ttt::server
