// The spectators who asked to watch any match, and are waiting for one to start.
#pragma once

#include <map>

#include "model/reply_to.hpp"

namespace ttt::server {

class Followers {
 public:
  static constexpr std::size_t kMost = 10'000;
  static constexpr std::size_t kMostOfAnAddress = kMost / 4;

  bool is_empty() const { return waiting_.empty(); }

  // Returns false if there is no room.
  bool add(const ReplyTo& follower) {
    const auto own = counts_.find(follower.payer);
    const bool has_its_share =
        is_address(follower.payer) && own != counts_.end() && own->second == kMostOfAnAddress;
    if (has_its_share || waiting_.size() == kMost) return false;
    if (waiting_.emplace(key_of(follower), follower).second) ++counts_[follower.payer];
    return true;
  }

  void remove(const ReplyTo& follower) {
    if (const auto found = waiting_.find(key_of(follower)); found != waiting_.end()) erase(found);
  }

  void remove_all_on(LinkId link) {
    for (auto each = waiting_.begin(); each != waiting_.end();)
      each = each->second.link == link ? erase(each) : std::next(each);
  }

  ReplyTo take_one() {
    const ReplyTo first = waiting_.begin()->second;
    erase(waiting_.begin());
    return first;
  }

 private:
  using Waiting = std::map<OpeningKey, ReplyTo>;

  Waiting::iterator erase(Waiting::iterator follower) {
    const Payer payer = follower->second.payer;
    if (--counts_[payer] == 0) counts_.erase(payer);
    return waiting_.erase(follower);
  }

  Waiting waiting_;
  std::map<Payer, std::size_t> counts_;
};

}  // namespace ttt::server
