#include "model/ledger.hpp"

namespace ttt::server {
namespace {

// An address may spend this much of its future budget before it has to wait.
constexpr std::chrono::seconds kCredit{1};
// Longer debts are forgiven, so that one visitor's excess does not shut a school out for minutes.
constexpr std::chrono::seconds kLongestDebt{10};

constexpr int kMostLoadsUnderWay = 8;
constexpr std::int64_t kLeastKibOfUpload = 16;  // Even the smallest upload holds memory.
// Matches do not fall evenly among shards, so a low limit of matches must not be shared out
// exactly.
constexpr std::size_t kLeastOrdinaryBytes = 4 << 20;
constexpr std::chrono::minutes kQuietTime{1};

}  // namespace

Ledger::Ledger(const Limits& limits, const Time& now, Counters& counters, ShardIndex shard_count)
    : limits_(limits), now_(now), counters_(counters), shard_count_(shard_count) {}

const Ledger::Usage& Ledger::usage_of(Payer payer) const {
  static constexpr Usage kNothing{};
  if (payer == Payer::kExempt) return kNothing;
  const auto found = usage_.find(payer);
  return found == usage_.end() ? kNothing : found->second;
}

void Ledger::charge(Payer payer, Cost cost) {
  if (payer == Payer::kExempt) return;
  Usage& usage = usage_[payer];
  const double share = share_of(std::chrono::duration<double>(limits_.work_per_address)).count();
  const auto repayment = std::chrono::duration_cast<Cost>(cost / share);
  usage.work.pour(now_, std::min<Cost>(repayment, kLongestDebt - usage.work.level(now_)));
  usage.spent += cost;
  if (is_address(payer)) counters_.nanoseconds_charged += cost.count();
}

bool Ledger::is_overdrawn(Payer payer) const {
  return usage_of(payer).work.level(now_) > kCredit;
}

Cost Ledger::spent(Payer payer) const {
  return usage_of(payer).spent;
}

void Ledger::charge_for_machine(Payer payer, Cost cost) {
  if (payer == Payer::kExempt) return;
  charge(payer, cost);
  Usage& usage = usage_[payer];
  if (std::exchange(usage.turn, turn_) != turn_) usage.on_machines_in_turn = {};
  usage.on_machines_in_turn += price::kMove + cost;  // The move's update is made now too.
}

bool Ledger::has_had_its_turn(Payer payer) const {
  const Usage& usage = usage_of(payer);
  return usage.turn == turn_ && usage.on_machines_in_turn >= price::kMostInATurn;
}

void Ledger::count_loads(Payer payer, int more) {
  if (payer != Payer::kExempt) usage_[payer].loads += more;
}

bool Ledger::can_work(Payer payer) const {
  return !is_overdrawn(payer) && usage_of(payer).loads < kMostLoadsUnderWay;
}

void Ledger::change_holding(Payer payer, Holding before, Holding after) {
  counters_.match_bytes += std::size_t{after.bytes} - before.bytes;
  if (payer == Payer::kExempt) return;
  Usage& usage = usage_[payer];
  (before.is_ordinary ? usage.ordinary_bytes : usage.large_bytes) -= before.bytes;
  (after.is_ordinary ? usage.ordinary_bytes : usage.large_bytes) += after.bytes;
}

bool Ledger::has_memory(Payer payer, Holding own, bool is_ordinary) const {
  if (payer == Payer::kExempt) return true;
  const Usage& usage = usage_of(payer);
  const std::size_t own_bytes = own.is_ordinary == is_ordinary ? own.bytes : 0;
  if (!is_ordinary) {
    return usage.large_bytes - own_bytes < share_of(std::size_t{limits_.mib_per_address} << 20);
  }
  // Enough for all of the address's live matches, their rematches, and all recent matches.
  const std::size_t matches = 2 * std::size_t{limits_.matches_per_address} + limits_.recent_matches;
  return usage.ordinary_bytes - own_bytes <
         std::max(share_of(matches * kOrdinaryMatchBytes), kLeastOrdinaryBytes);
}

Rate Ledger::guess_rate() const {
  return {limits_.wrong_invites_per_minute, std::chrono::minutes(1)};
}

bool Ledger::may_guess(Payer payer) const {
  return usage_of(payer).guesses.has_room(now_, guess_rate());
}

void Ledger::count_wrong_guess(Payer payer) {
  if (payer != Payer::kExempt) usage_[payer].guesses.pour(now_, guess_rate().each);
}

Rate Ledger::upload_kib_rate() const {
  return {std::int64_t{limits_.upload_mib_per_address} << 10, std::chrono::days(1)};
}

bool Ledger::may_upload(Payer payer) const {
  return usage_of(payer).uploads.has_room(now_, upload_kib_rate());
}

void Ledger::count_upload(Payer payer, std::size_t bytes) {
  const std::int64_t kib = std::max(static_cast<std::int64_t>(bytes >> 10), kLeastKibOfUpload);
  if (payer != Payer::kExempt) usage_[payer].uploads.pour(now_, kib * upload_kib_rate().each);
}

void Ledger::tick() {
  if (now_ < tidy_at_) return;
  tidy_at_ = now_ + kQuietTime;
  erase_if(usage_, [this](const auto& entry) {
    const Usage& usage = entry.second;
    return usage.ordinary_bytes + usage.large_bytes == 0 && usage.loads == 0 &&
           usage.work.empty_at() + kQuietTime <= now_ &&
           std::max(usage.guesses.empty_at(), usage.uploads.empty_at()) <= now_;
  });
}

}  // namespace ttt::server
