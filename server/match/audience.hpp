// Who is at a match, what they have asked for, and how the match's display and state reach them.
#pragma once

#include <optional>

#include "match/match_state.hpp"
#include "messages/viewers.hpp"

namespace ttt::server {

class Audience {
 public:
  enum class Purpose { kToPlay, kToReturn };

  // A player's request that may yet be refused.
  struct Asked {
    RequestNumber request;
    std::uint32_t key_number = 0;
    std::uint8_t holder_number = 0;  // A later holder of the seat must not be sent `request`.
    v1::Seat seat = v1::SEAT_UNSPECIFIED;
  };

  bool is_empty() const { return viewers_.is_empty(); }
  std::uint32_t spectators() const { return viewers_.spectators(); }
  bool is_there(v1::Seat seat) const { return holders_[seat].has_value(); }
  std::optional<v1::Seat> seat_of(const ReplyTo& reply_to) const;

  // Answers with Opened and the first piece of the display, or with a refusal.
  void admit(Context& context, MatchState& match, const Attach& attach, Purpose purpose);
  void remove(Context& context, MatchState& match, const Detach& detach);
  // Makes a player who waits to be paired ask again, if their client will do so.
  void send_back_to_lobby(Context& context, MatchState& match);

  Asked note_request(v1::Seat seat, const ReplyTo& from, std::uint32_t key_number = 0) const {
    return {from.request, key_number, holder_numbers_[seat], seat};
  }
  // Refuses the request. The error goes to whoever holds the seat now, if anyone does.
  void refuse(Context& context, const Asked& asked, v1::ErrorCode code) const;

  // Offers are shown but never stored. After a restart, a player who still wants a rematch asks
  // again.
  void offer_rematch(Context& context, const MatchState& match, const ReplyTo& from,
                     const UploadedPlayers& uploaded);
  void settle_rematch(Context& context, const MatchState& match, const Rematched& rematched);

  // Tells the lobby how the match stands.
  void report(Context& context, const MatchState& match) const;
  // When viewers should next be told who is there. Spectators' comings and goings are batched, so
  // that a crowd does not cost an update for each of its members.
  Time presence_due() const { return presence_due_; }
  void show_presence(Context& context, const MatchState& match);

  // Sends every viewer the match's state, and whatever has been printed since the last broadcast.
  void broadcast(Context& context, const MatchState& match);
  Piece piece(Context& context, const MatchState& match, std::uint32_t offset,
              std::uint32_t most_bytes) const;

  MatchId rematch = MatchId::kNone;
  bool is_store_failing = false;
  bool is_abandoned = false;  // Its only player has left.

 private:
  std::optional<v1::ErrorCode> objection_to(const Attach& attach, std::optional<v1::Seat> seat,
                                            const MatchState& match, const Context& context) const;
  void show_presence_soon(Time now);

  bool will_ask_again_ = false;  // The newest player asked for a seat, instead of resuming one.
  PerSeat<std::uint8_t> holder_numbers_;
  PerSeat<bool> wants_rematch_;
  [[no_unique_address]] Viewers viewers_;  // So that the next member fills its padding.
  PerSeat<std::optional<ReplyTo>> holders_;
  PerSeat<RequestNumber> rematch_requests_;
  std::uint32_t broadcast_bytes_ = 0;
  Time presence_due_ = kNever;
};

}  // namespace ttt::server
