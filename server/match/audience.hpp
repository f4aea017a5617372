// Who is at a match, and how its display and state reach them.
#pragma once

#include <optional>

#include <boost/container/small_vector.hpp>

#include "match/match_state.hpp"
#include "messages/context.hpp"

namespace ttt::server {

class Audience {
 public:
  enum class Purpose { kToPlay, kToReturn };

  bool is_empty() const { return gateways_.empty(); }
  std::uint32_t spectators() const { return spectators_; }
  const std::optional<ReplyTo>& holder(v1::Seat seat) const { return holders_[seat]; }
  std::optional<v1::Seat> seat_of(const ReplyTo& reply_to) const;

  // Answers with Opened and the first piece, or with a refusal.
  void admit(Context& context, MatchState& match, const Attach& attach, Purpose purpose);
  void remove(Context& context, MatchState& match, const Detach& detach);
  // Has a player who waits to be paired ask again, if their client will.
  void send_back_to_lobby(Context& context, MatchState& match);

  // Tells the lobby how the match stands.
  void report(Context& context, const MatchState& match) const;
  // Changes in the crowd are shown together, when this is due.
  Time presence_due() const { return presence_due_; }
  void show_presence(Context& context, const MatchState& match);

  // Sends what is new of the display, and the state: once to each gateway, or other node, that has
  // viewers.
  void broadcast(Context& context, const MatchState& match);

  Piece piece(Context& context, const MatchState& match, std::uint32_t offset,
              std::uint32_t most_bytes) const;

  // Shown in the state but never stored: a player who still wants a rematch asks again.
  MatchId rematch = MatchId::kNone;
  PerSeat<bool> wants_rematch;
  bool is_store_failing = false;
  bool is_abandoned = false;  // Its only player has left.

 private:
  struct Gateway {
    using Place = std::pair<LinkId, ShardIndex>;

    Place place;
    std::uint32_t viewers;
  };

  std::optional<v1::ErrorCode> objection_to(const Attach& attach, std::optional<v1::Seat> seat,
                                            const MatchState& match, const Limits& limits) const;
  auto find_gateway(const ReplyTo& reply_to);
  void show_presence_soon(Time now);

  bool will_ask_again_ = false;  // The last to sit down asked for a seat, and did not resume.
  boost::container::small_vector<Gateway, 2> gateways_;  // In order, so that a node's are together.
  PerSeat<std::optional<ReplyTo>> holders_;
  std::uint32_t spectators_ = 0;
  std::uint32_t broadcast_bytes_ = 0;
  Time presence_due_ = kNever;
};

}  // namespace ttt::server
