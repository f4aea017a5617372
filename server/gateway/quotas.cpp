#include "gateway/quotas.hpp"

namespace ttt::server {

void Quota::charge(Cost cost) {
  Ledger& ledger = quotas_.context_.ledger;
  ledger.charge(payer_, cost);
  if (std::exchange(turn_, ledger.turn()) != ledger.turn()) spent_in_turn_ = {};
  spent_in_turn_ += cost;
}

bool Quota::is_overdrawn() const {
  return quotas_.context_.ledger.is_overdrawn(payer_);
}

bool Quota::can_spend() const {
  return !is_overdrawn() &&
         (turn_ != quotas_.context_.ledger.turn() || spent_in_turn_ < price::kMostInATurn);
}

bool Quota::must_wait(Waiter& waiter) {
  if (waiter.is_linked()) return true;
  if (can_spend() && (waiting_.empty() || &waiter == being_served_)) return false;
  waiting_.push_back(waiter);
  find_place();
  return true;
}

bool Quota::must_wait_to_ask(Waiter& waiter) {
  if (questions_ < kMostQuestions && (asking_.empty() || &waiter == being_served_)) {
    ++questions_;
    return false;
  }
  asking_.push_back(waiter);
  find_place();
  return true;
}

void Quota::answered(std::uint32_t questions) {
  questions_ -= questions;
  find_place();
}

void Quota::serve_some() {
  while (can_spend() && (can_answer_next() || !waiting_.empty())) {
    is_askers_turn_ = can_answer_next() && (!is_askers_turn_ || waiting_.empty());
    serve_first(is_askers_turn_ ? asking_ : waiting_);
  }
  unlink();
  find_place();
}

void Quota::serve_first(Line& line) {
  Waiter& waiter = line.front();
  line.pop_front();
  being_served_ = &waiter;
  waiter.serve();
  being_served_ = nullptr;
}

void Quota::find_place() {
  if (is_linked() || (waiting_.empty() && !can_answer_next())) return;
  (is_overdrawn() ? quotas_.overdrawn_ : quotas_.ready_).push_back(*this);
}

QuotaPtr Quotas::open(Peer peer) {
  if (peer.is_exempt) return nullptr;
  QuotaPtr& quota = quotas_[payer_of(peer)];
  if (!quota) quota = std::make_shared<Quota>(*this, peer);
  return quota;
}

void Quotas::serve_some() {
  if (!ready_.empty()) ready_.front().serve_some();
}

void Quotas::tick() {
  ListOf<Quota, InLine> waiting;
  for (waiting.swap(overdrawn_); !waiting.empty();) {
    Quota& quota = waiting.front();
    quota.unlink();
    quota.find_place();
  }
  if (context_.now < tidy_at_) return;
  tidy_at_ = context_.now + std::chrono::minutes(1);
  erase_if(quotas_, [this](const auto& each) {
    return each.second.use_count() == 1 && !context_.ledger.knows(each.first);
  });
}

void Quotas::for_each(const std::function<void(const Quota&)>& visit) const {
  for (const auto& [payer, quota] : quotas_) visit(*quota);
}

}  // namespace ttt::server
