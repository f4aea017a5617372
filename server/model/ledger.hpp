// A payer is whoever is charged for some work, which is usually a client's address. The ledger
// records what each payer is using of one shard: processor time, memory, guesses at invites, and
// uploads. Every part of the shard writes in the same ledger, so an address that overspends on
// machines is also slowed at its connections, and the other way round. Nothing is recorded for
// exempt addresses.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "model/bucket.hpp"
#include "model/counters.hpp"
#include "model/price.hpp"
#include "model/reply_to.hpp"

namespace ttt::server {

class Ledger {
 public:
  // A match that holds no more than this, and is not of an upload, is called ordinary.
  static constexpr std::size_t kOrdinaryMatchBytes = 16 << 10;

  // `limits`, `now` and `counters` belong to the shard, and must outlive the ledger.
  Ledger(const Limits& limits, const Time& now, Counters& counters, ShardIndex shard_count);

  // Processor time. An address that is overdrawn must wait until its budget has caught up.
  void charge(Payer payer, Cost cost);
  bool is_overdrawn(Payer payer) const;
  Cost spent(Payer payer) const;  // Since the address was last quiet for a minute or two.

  // Running matches' machines. One commit may hold a thousand keys from one address. They must not
  // all run in one turn of the thread, or everyone else would wait.
  void begin_turn() { ++turn_; }
  std::uint64_t turn() const { return turn_; }
  void charge_for_machine(Payer payer, Cost cost);
  bool has_had_its_turn(Payer payer) const;
  // Reading a match costs an unknown amount, so a payer may have only a few reads under way.
  void count_loads(Payer payer, int more);
  bool can_work(Payer payer) const;

  // Memory. A match may grow if its payer's other matches have not used up the limit. Ordinary
  // matches are counted apart, with a limit of their own, so that large ones cannot crowd them out.
  struct Holding {
    std::uint32_t bytes = 0;
    bool is_ordinary = true;

    bool operator==(const Holding&) const = default;
  };
  void change_holding(Payer payer, Holding before, Holding after);
  // `own` is what the match in question already counts towards this payer.
  bool has_memory(Payer payer, Holding own, bool is_ordinary) const;

  bool may_guess(Payer payer) const;
  void count_wrong_guess(Payer payer);
  bool may_upload(Payer payer) const;
  void count_upload(Payer payer, std::size_t bytes);

  // Forgets payers who hold nothing, and have been quiet for a minute.
  void tick();
  bool knows(Payer payer) const { return usage_.contains(payer); }

 private:
  struct Usage {
    Bucket work;
    Bucket guesses;
    Bucket uploads;
    Cost spent{};
    Cost on_machines_in_turn{};
    std::uint64_t turn = 0;
    std::size_t ordinary_bytes = 0;
    std::size_t large_bytes = 0;
    int loads = 0;
  };

  const Usage& usage_of(Payer payer) const;
  // This shard's share of an address's limit. The share is never less than an eighth, because one
  // match might not fit in less.
  auto share_of(auto limit) const { return limit / std::min<int>(shard_count_, 8); }
  Rate guess_rate() const;
  Rate upload_kib_rate() const;

  const Limits& limits_;
  const Time& now_;
  Counters& counters_;
  ShardIndex shard_count_;
  boost::unordered_flat_map<Payer, Usage> usage_;
  std::uint64_t turn_ = 0;
  Time tidy_at_;
};

}  // namespace ttt::server
