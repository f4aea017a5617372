// Who is at a match, and how its display and state reach them.
#pragma once

#include <optional>

#include <boost/container/small_vector.hpp>

#include "match/context.hpp"
#include "match/match.hpp"

namespace ttt::server {

inline constexpr std::uint32_t kHistoryPieceBytes = 16 << 10;

class Audience {
 public:
  bool is_empty() const { return gateways_.empty(); }
  std::uint32_t spectators() const { return spectators_; }
  const std::optional<Caller>& holder(v1::Seat seat) const { return holders_[seat]; }
  std::optional<v1::Seat> seat_of(const Caller& caller) const;

  // Answers with Opened and the first piece. With no seat, the caller is a spectator.
  void admit(Context& context, const Match& match, Caller caller, std::optional<v1::Seat> seat,
             std::uint32_t offset);
  void remove(const Detach& detach);
  // Frees the seat at once. Its holder stays a viewer until it is removed.
  std::optional<Caller> unseat(v1::Seat seat) {
    return std::exchange(holders_[seat], std::nullopt);
  }

  // Sends what is new of the display, and the state: once to each gateway, or other node, that has
  // viewers.
  void broadcast(Context& context, const Match& match);

  Piece piece(Context& context, const Match& match, std::uint32_t offset,
              std::uint32_t most_bytes) const;

  // Shown in the state but never stored: a player who still wants a rematch asks again.
  PerSeat<bool> wants_rematch;
  MatchId rematch = MatchId::kNone;
  bool is_store_failing = false;

 private:
  struct Gateway {
    using Place = std::pair<LinkId, ShardIndex>;

    Place place;
    std::uint32_t viewers;
  };

  auto find_gateway(const Caller& caller);

  boost::container::small_vector<Gateway, 2> gateways_;  // In order, so that a node's are together.
  PerSeat<std::optional<Caller>> holders_;
  std::uint32_t spectators_ = 0;
  std::uint32_t broadcast_bytes_ = 0;
};

}  // namespace ttt::server
