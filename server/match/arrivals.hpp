// Those who have come to a match and wait for it to be idle, in order.
#pragma once

#include <variant>
#include <vector>

#include "match/audience.hpp"

namespace ttt::server {

class Arrivals {
 public:
  using Arrival = std::variant<Enter, Attach>;

  bool is_empty() const { return waiting_.empty(); }
  const ReplyTo& first() const;
  void add(Context& context, MatchId match, Arrival arrival);

  // Stops at a player who is to have the free seat, and returns them, since that must be saved.
  const Player* admit(Context& context, MatchState& match, Audience& audience);

  void turn_first_away(Context& context, MatchId match, v1::ErrorCode code);
  void turn_all_away(Context& context, MatchId match, v1::ErrorCode code);

 private:
  std::vector<Arrival> waiting_;
};

}  // namespace ttt::server
