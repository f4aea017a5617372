// The matches of one shard: routes messages to them, wakes them on time, shares the processor
// among their guests, and drops the finished ones from memory.
#pragma once

#include <memory>

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "match/table.hpp"

namespace ttt::server {

class Arena {
 public:
  explicit Arena(Context& context) : context_(context) {}

  void handle(MatchMessage& message);
  void prefetch(MatchId match) const;
  void tick();

  // Guests whose step outlasted its first slice take turns at further ones.
  bool has_running_guests() const { return !running_.empty(); }
  void run_one_slice();

  void count(Tally& tally) const;

 private:
  struct Slot : boost::intrusive::set_base_hook<boost::intrusive::optimize_size<true>>,
                boost::intrusive::list_base_hook<> {
    enum class Queue : std::uint8_t { kNone, kRunning, kDone };

    Slot(Context& context, MatchId id) : table(context, id) {}
    bool operator<(const Slot& other) const { return timer < other.timer; }

    Table table;
    Time timer = kNever;  // No later than the table needs: most moves only push its deadline back.
    Time done_at;
    Queue queue = Queue::kNone;
  };

  void settle(Slot& slot);
  void set_timer(Slot& slot, Time at);
  void move_to(Slot& slot, Slot::Queue queue);
  void drop(Slot& slot);
  void drop_old_finished();

  Context& context_;
  boost::unordered_flat_map<MatchId, std::unique_ptr<Slot>> slots_;
  boost::intrusive::multiset<Slot> timers_;
  boost::intrusive::list<Slot> running_;
  boost::intrusive::list<Slot> done_;  // The oldest first.
};

}  // namespace ttt::server
