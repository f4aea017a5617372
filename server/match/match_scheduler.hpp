// The matches of one shard: routes messages to them, wakes them on time, shares the processor
// among their machines, and drops the finished ones from memory.
#pragma once

#include <map>
#include <memory>

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "match/match_runner.hpp"

namespace ttt::server {

class MatchScheduler {
 public:
  explicit MatchScheduler(Context& context) : context_(context) {}

  void handle(MatchMessage& message);
  void prefetch(MatchId match) const;
  void obey(const Rulings& before, const Rulings& now);

  // A great many may be due at once, as after a restart, so each call wakes only some.
  bool has_matches_due() const {
    return !timers_.empty() && timers_.begin()->timer <= context_.now;
  }
  void wake_some();
  void drop_old_finished();

  // Addresses take turns at the slices of steps that outlasted their first, and so do the machines
  // of one address.
  bool has_running_machines() const { return !running_.empty(); }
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
    Time done_at;
    Queue queue = Queue::kNone;
    Payer payer = Payer::kNobody;  // While it is running.
  };

  void settle(Slot& slot);
  void set_timer(Slot& slot, Time at);
  void move_to(Slot& slot, Slot::Queue queue);
  void drop(Slot& slot);
  void drop_old(boost::intrusive::list<Slot>& done, std::size_t most);

  Context& context_;
  boost::unordered_flat_map<MatchId, std::unique_ptr<Slot>> slots_;
  boost::intrusive::multiset<Slot> timers_;
  std::map<Payer, boost::intrusive::list<Slot>> running_;
  Payer last_served_ = Payer::kNobody;
  // The oldest first. An upload holds its whole program, so few are kept.
  boost::intrusive::list<Slot> done_;
  boost::intrusive::list<Slot> done_uploads_;
};

}  // namespace ttt::server
