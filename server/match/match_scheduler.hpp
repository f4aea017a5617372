// The scheduler owns the matches of one shard. It hands each message to the right part of the right
// match, wakes matches on time, shares the processor among their payers, and decides when each
// leaves memory.
#pragma once

#include <map>
#include <memory>

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "match/inspector.hpp"
#include "match/match_runner.hpp"

namespace ttt::server {

class MatchScheduler {
 public:
  explicit MatchScheduler(Context& context) : context_(context) {}

  void handle(MatchMessage& message);
  void prefetch(MatchId match) const;
  // Applies the rulings that are in `Context::shared` now, and were not in `before`.
  void obey_new_rulings(const ItemTable& before);

  // A great many matches may be due at once, as after a restart, so each call wakes only some.
  bool has_matches_due() const {
    return !timers_.empty() && timers_.begin()->timer <= context_.now;
  }
  void wake_some();
  void drop_old_finished();

  // Long work is done in slices. Payers take turns at those, and so do the matches of one payer. A
  // payer who is overdrawn misses turns.
  bool has_slices_to_run() const;
  void run_one_slice();

  void count(Counters& counters) const;

 private:
  struct Slot : boost::intrusive::set_base_hook<boost::intrusive::optimize_size<true>>,
                boost::intrusive::list_base_hook<> {
    enum class Queue : std::uint8_t { kNone, kRunning, kDone, kDoneUpload };

    Slot(Context& context, MatchId id) : runner(context, id) {}
    bool operator<(const Slot& other) const { return timer < other.timer; }

    MatchRunner runner;
    Time timer = kNever;  // No later than the runner needs: most moves only push its deadline back.
    std::unique_ptr<Inspector> inspector;
    Time leave_at = kNever;  // When its machine, or once it is done all of it, leaves memory.
    Queue queue = Queue::kNone;
    Payer payer = Payer::kExempt;  // While it is in the queue for slices.
  };

  Slot& slot_for(MatchId match);
  void route(Slot& slot, const Request& request);
  void settle(Slot& slot);
  void unload_if_unused(Slot& slot) const;
  void set_timer(Slot& slot, Time at);
  void move_to(Slot& slot, Slot::Queue queue, Payer payer = Payer::kExempt);
  void drop(Slot& slot);
  void drop_old(boost::intrusive::list<Slot>& done, std::size_t most);

  Context& context_;
  boost::unordered_flat_map<MatchId, std::unique_ptr<Slot>> slots_;
  boost::intrusive::multiset<Slot> timers_;
  std::map<Payer, boost::intrusive::list<Slot>> running_;
  Payer last_served_ = Payer::kExempt;
  // Finished matches that nobody is at, the oldest first. Matches with an upload have a shorter
  // list of their own, because each holds a whole program.
  boost::intrusive::list<Slot> done_;
  boost::intrusive::list<Slot> done_uploads_;
};

}  // namespace ttt::server
