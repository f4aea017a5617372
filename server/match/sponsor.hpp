// The address that last set a match to work. It pays for the instructions, and answers for the
// match's memory.
#pragma once

#include "messages/context.hpp"

namespace ttt::server {

class Sponsor {
 public:
  // An ordinary match is smaller, and so can be played whatever else its address holds.
  static constexpr std::size_t kSmallMatchBytes = 16 << 10;

  Payer payer() const { return payer_; }
  bool is_match_small() const { return bytes_ <= kSmallMatchBytes; }

  void become(Context& context, const ReplyTo& asker);
  void weigh(Context& context, std::size_t bytes);
  void charge(Context& context, Cost cost) const;
  // One commit may bring it a thousand keys, which must not all run in one turn.
  bool has_had_its_turn(const Context& context) const;
  // Whether its other matches leave it no room.
  bool is_over_limit(const Context& context) const;

 private:
  Payer payer_ = Payer::kNobody;
  LinkId link_ = LinkId::kNone;
  std::uint32_t bytes_ = 0;
  ShardIndex shard_ = 0;
};

}  // namespace ttt::server
