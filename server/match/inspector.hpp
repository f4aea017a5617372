// The machine view. Matches keep no trace, so this plays a match again on a machine of its own, and
// watches the step that was asked about. A match has one only while somebody is looking.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "lc2/call_stack.hpp"
#include "lc2/disassembler.hpp"
#include "match/match_state.hpp"
#include "messages/context.hpp"

namespace ttt::server {

class Inspector {
 public:
  explicit Inspector(const MatchRecord& record);

  void ask(const v1::Inspect& request, const ReplyTo& reply_to, const MatchState& match,
           Outbox& outbox);

  bool is_busy() const { return !requests_.empty(); }
  void run_slice(const MatchState& match, Outbox& outbox);

 private:
  struct Inspect {
    ReplyTo reply_to;
    std::uint32_t step;
    std::uint32_t first;
  };

  // The machine as a step begins, or some way into it.
  struct Replay {
    GameMachine machine;
    lc2::CallStack calls;
    std::uint32_t step = 0;
  };

  void advance(const MatchState& match);
  bool watch(const Inspect& request);
  void count(const lc2::CallStack::Place& place);
  void list(const lc2::Executed& executed, const lc2::CallStack::Place& place);
  std::string name_of_routine(lc2::Word address) const;

  lc2::LabelsByAddress labels_;
  Replay boot_;
  Replay reached_;                 // Kept, since the next request is often for the next step.
  std::optional<Replay> watched_;  // A copy that runs on through the step in question.
  std::deque<Inspect> requests_;
  v1::Trace trace_;
  std::map<lc2::Word, v1::Routine*> routines_;
  std::uint32_t executed_ = 0;
};

}  // namespace ttt::server
