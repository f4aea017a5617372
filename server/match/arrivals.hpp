// The players and spectators who have come to a match, in order. They wait here while it is being
// loaded or saved, or its machine is running.
#pragma once

#include <variant>
#include <vector>

#include "match/audience.hpp"

namespace ttt::server {

class Arrivals {
 public:
  using Arrival = std::variant<Enter, Attach>;

  bool is_empty() const { return waiting_.empty(); }
  static const ReplyTo& reply_to_of(const Arrival& arrival);
  const ReplyTo& first() const { return reply_to_of(waiting_.front()); }
  void add(Context& context, MatchId match, Arrival arrival);

  // Moves arrivals into the audience, in order. It stops at a player who is to take the free seat,
  // and returns that player, because the new record must be saved first. Otherwise it returns null.
  const Player* admit(Context& context, MatchState& match, Audience& audience);

  // Asks the gateways whether the first few arrivals are still waiting. A gateway answers with
  // Withdraw for each that has gone, so that a match is not replayed for nobody.
  void check_still_waiting(Context& context, MatchId match) const;
  void withdraw(Context& context, MatchId match, const ReplyTo& asker);

  void turn_first_away(Context& context, MatchId match, v1::ErrorCode code);
  void turn_all_away(Context& context, MatchId match, v1::ErrorCode code);

 private:
  std::vector<Arrival> waiting_;
};

}  // namespace ttt::server
