#include "gateway/accounts.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

// An address may spend this much of its future budget. Past the second, debt is let go, so that one
// visitor's excess does not shut a school out for minutes.
constexpr auto kCredit = 1s;
constexpr auto kLongestDebt = 10s;

constexpr auto kTidyPeriod = 1min;

}  // namespace

void Account::charge(Cost cost) {
  Context& context = accounts_.context_;
  const double share =
      context.share_of(std::chrono::duration<double>(context.limits.work_per_address)).count();
  const auto repayment = std::chrono::duration_cast<Cost>(cost / share);
  paid_off_at_ =
      std::min(std::max(paid_off_at_, context.now) + repayment, context.now + kLongestDebt);
  if (std::exchange(turn_, accounts_.turn_) != accounts_.turn_) spent_in_turn_ = {};
  spent_in_turn_ += cost;
  spent_ += cost;
  context.counters.nanoseconds_charged += cost.count();
}

bool Account::is_overdrawn() const {
  return paid_off_at_ > accounts_.context_.now + kCredit;
}

bool Account::can_spend() const {
  return !is_overdrawn() && (turn_ != accounts_.turn_ || spent_in_turn_ < price::kMostInATurn);
}

bool Account::must_wait(Customer& customer) {
  if (customer.is_linked()) return true;
  if (can_spend() && (waiting_.empty() || &customer == being_served_)) return false;
  waiting_.push_back(customer);
  find_place();
  return true;
}

bool Account::must_wait_to_ask(Customer& customer) {
  if (questions_ < kMostQuestions && (asking_.empty() || &customer == being_served_)) {
    ++questions_;
    return false;
  }
  asking_.push_back(customer);
  find_place();
  return true;
}

void Account::answered(std::uint32_t questions) {
  questions_ -= questions;
  find_place();
}

void Account::serve_some() {
  while (can_spend() && (can_answer_next() || !waiting_.empty())) {
    is_askers_turn_ = can_answer_next() && (!is_askers_turn_ || waiting_.empty());
    serve_first(is_askers_turn_ ? asking_ : waiting_);
  }
  unlink();
  find_place();
}

void Account::serve_first(Line& line) {
  Customer& customer = line.front();
  line.pop_front();
  being_served_ = &customer;
  customer.serve();
  being_served_ = nullptr;
}

void Account::find_place() {
  if (is_linked() || (waiting_.empty() && !can_answer_next())) return;
  (is_overdrawn() ? accounts_.overdrawn_ : accounts_.ready_).push_back(*this);
}

AccountPtr Accounts::open(Peer peer) {
  if (peer.is_exempt) return nullptr;
  AccountPtr& account = accounts_[payer_of(peer)];
  if (!account) account = std::make_shared<Account>(*this, peer.network);
  return account;
}

void Accounts::charge(Payer payer, Cost cost) {
  if (const auto found = accounts_.find(payer); found != accounts_.end())
    found->second->charge(cost);
}

void Accounts::serve_some() {
  ++turn_;
  if (!ready_.empty()) ready_.front().serve_some();
}

void Accounts::tick() {
  ListOf<Account, InLine> waiting;
  for (waiting.swap(overdrawn_); !waiting.empty();) {
    Account& account = waiting.front();
    account.unlink();
    account.find_place();
  }
  if (context_.now < tidy_at_) return;
  tidy_at_ = context_.now + kTidyPeriod;
  erase_if(accounts_, [this](const auto& each) {
    return each.second.use_count() == 1 && each.second->paid_off_at_ + kTidyPeriod <= context_.now;
  });
}

void Accounts::for_each(const std::function<void(const Account&)>& visit) const {
  for (const auto& [payer, account] : accounts_) visit(*account);
}

}  // namespace ttt::server
