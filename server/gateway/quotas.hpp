// Keeps one address's connections from crowding out the others. They are read at once while the
// address has spent little in this turn of the thread, and the ledger says that it is not
// overdrawn. Otherwise they wait in line, unread, and are served a few at a time between other
// addresses' moves.
#pragma once

#include <memory>

#include <boost/intrusive/list.hpp>

#include "messages/context.hpp"

namespace ttt::server {

// An object with this hook removes itself from its list when it is destroyed.
template <typename Tag>
using ListHook =
    boost::intrusive::list_base_hook<boost::intrusive::tag<Tag>,
                                     boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;
template <typename Item, typename Tag>
using ListOf = boost::intrusive::list<Item, boost::intrusive::base_hook<ListHook<Tag>>,
                                      boost::intrusive::constant_time_size<false>>;

// A connection that may have to wait.
class Waiter : public ListHook<struct InLine> {
 public:
  virtual void serve() = 0;

 protected:
  ~Waiter() = default;
};

class Quotas;

// One address's connections to one shard.
class Quota : public ListHook<struct InLine> {
 public:
  Quota(Quotas& quotas, Peer peer) : quotas_(quotas), peer_(peer), payer_(payer_of(peer)) {}

  void charge(Cost cost);
  bool is_overdrawn() const;

  // If this returns true, the waiter has been put in line, and will be served later.
  bool must_wait(Waiter& waiter);
  // Like `must_wait`, but for a question, which is any request that reserves room for a whole
  // answer. Its cost is not known until it is answered, so an address may have only a few
  // unanswered. If this returns false, the question now counts as one of those.
  bool must_wait_to_ask(Waiter& waiter);
  void answered(std::uint32_t questions);

  Peer peer() const { return peer_; }

 private:
  friend class Quotas;
  using Line = ListOf<Waiter, InLine>;

  static constexpr std::uint32_t kMostQuestions = 8;

  bool can_spend() const;
  bool can_answer_next() const { return !asking_.empty() && questions_ < kMostQuestions; }
  void serve_some();
  void serve_first(Line& line);
  void find_place();

  Quotas& quotas_;
  Peer peer_;
  Payer payer_;
  Line waiting_;
  Line asking_;
  const Waiter* being_served_ = nullptr;
  Cost spent_in_turn_{};
  std::uint64_t turn_ = 0;
  std::uint32_t questions_ = 0;
  bool is_askers_turn_ = false;
};

// Null for an exempt address, for which nothing is counted.
using QuotaPtr = std::shared_ptr<Quota>;

// The quotas of one shard.
class Quotas {
 public:
  explicit Quotas(Context& context) : context_(context) {}

  QuotaPtr open(Peer peer);

  // Serves the address that has waited longest. Call it once in each turn.
  void serve_some();
  bool has_waiters() const { return !ready_.empty(); }
  void tick();

  std::size_t count_slowed() const { return overdrawn_.size(); }
  void for_each(const std::function<void(const Quota&)>& visit) const;

 private:
  friend class Quota;

  Context& context_;
  boost::unordered_flat_map<Payer, QuotaPtr> quotas_;
  // The quotas that have connections waiting in line.
  ListOf<Quota, InLine> ready_;
  ListOf<Quota, InLine> overdrawn_;
  Time tidy_at_;
};

}  // namespace ttt::server
