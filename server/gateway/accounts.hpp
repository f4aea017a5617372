// Work has a price, and each address an account. Its connections go ahead at once while it has
// spent little in this turn of the thread and is within its budget. Otherwise they wait in line,
// unread, and are served a few at a time between other addresses' moves.
#pragma once

#include <memory>

#include <boost/intrusive/list.hpp>

#include "messages/context.hpp"

namespace ttt::server {

// These leave their lists by themselves when destroyed.
template <typename Tag>
using ListHook =
    boost::intrusive::list_base_hook<boost::intrusive::tag<Tag>,
                                     boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;
template <typename Item, typename Tag>
using ListOf = boost::intrusive::list<Item, boost::intrusive::base_hook<ListHook<Tag>>,
                                      boost::intrusive::constant_time_size<false>>;

// A connection that may have to wait.
class Customer : public ListHook<struct InLine> {
 public:
  virtual void serve() = 0;

 protected:
  ~Customer() = default;
};

class Accounts;

class Account : public ListHook<struct InLine> {
 public:
  Account(Accounts& accounts, std::uint64_t network) : accounts_(accounts), network_(network) {}

  void charge(Cost cost);
  bool is_overdrawn() const;

  // If so, the customer is in line, and will be served.
  bool must_wait(Customer& customer);
  // The same for a question, of which only a few may be unanswered, since its cost is not yet
  // known. Otherwise it now counts as one of those.
  bool must_wait_to_ask(Customer& customer);
  void answered(std::uint32_t questions);

  std::uint64_t network() const { return network_; }
  Cost spent() const { return spent_; }

 private:
  friend class Accounts;
  using Line = ListOf<Customer, InLine>;

  static constexpr std::uint32_t kMostQuestions = 8;

  bool can_spend() const;
  bool can_answer_next() const { return !asking_.empty() && questions_ < kMostQuestions; }
  void serve_some();
  void serve_first(Line& line);
  void find_place();

  Accounts& accounts_;
  std::uint64_t network_;
  Line waiting_;
  Line asking_;
  const Customer* being_served_ = nullptr;
  Time paid_off_at_;
  Cost spent_{};
  Cost spent_in_turn_{};
  std::uint64_t turn_ = 0;
  std::uint32_t questions_ = 0;
  bool is_askers_turn_ = false;
};

// Null for an exempt address, for which nothing is counted.
using AccountPtr = std::shared_ptr<Account>;

// The accounts of one shard.
class Accounts {
 public:
  explicit Accounts(Context& context) : context_(context) {}

  AccountPtr open(Peer peer);
  void charge(Payer payer, Cost cost);

  // Ends a turn, by serving the address that has waited longest.
  void serve_some();
  bool has_customers() const { return !ready_.empty(); }
  void tick();

  std::size_t count_slowed() const { return overdrawn_.size(); }
  void for_each(const std::function<void(const Account&)>& visit) const;

 private:
  friend class Account;

  Context& context_;
  boost::unordered_flat_map<Payer, AccountPtr> accounts_;
  // Those that have customers in line.
  ListOf<Account, InLine> ready_;
  ListOf<Account, InLine> overdrawn_;
  std::uint64_t turn_ = 0;
  Time tidy_at_;
};

}  // namespace ttt::server
