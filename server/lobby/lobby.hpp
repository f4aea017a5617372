// Decides which match a request belongs to: pairing, invites, rematches and lists. A node has one
// lobby, so when several of its players race for a seat, exactly one is sent to it. The match has
// the last word, and sends back a player for whom it turns out to have no seat.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "lobby/followers.hpp"
#include "lobby/match_index.hpp"
#include "messages/context.hpp"
#include "people/tags.hpp"

namespace ttt::server {

class Lobby {
 public:
  Lobby(Context& context, Tags& tags, Catalogue games)
      : context_(context), tags_(tags), games_(std::move(games)) {}

  // The only way to make a match. `draft` describes the match, and is given its ID, serial, seed
  // and format here. `first` is the player who asked for it, if one did.
  //
  // The ID is returned before the match is stored, and storing it may still fail. Its readers are
  // sent a Created, which says whether it did.
  std::variant<MatchId, Refusal> create(MatchRecord draft, Payer payer,
                                        std::optional<Enter> first = std::nullopt,
                                        UploadedPlayers uploaded = {});

  // Takes live matches from the store, oldest first: at start-up, or when they are adopted.
  void restore(std::span<const RecordPtr> live, std::span<const Damage> damaged,
               Serial last_serial);

  // Matches already begun keep the game that they have.
  void set_games(Catalogue games) { games_ = std::move(games); }
  const Catalogue& games() const { return games_; }
  Refusal unknown_game() const;

  void handle(const Request& request);
  void handle(Routed& routed);
  void handle(const Unfollow& unfollow);
  void handle(const LinkLost& lost);
  void handle(Report& report);
  void handle(TurnedAway& turned_away);
  void handle(const RematchWanted& wanted);
  void handle(const Forgotten& forgotten);
  void handle(Damage& damage);

  // A crowd that waits for any match to start is sent to one a few at a time, and a long search is
  // done in slices.
  bool has_chores() const { return has_followers_to_seat() || !searches_.empty(); }
  void do_some_chores();

  // For the operator.
  RecordPtr find(MatchId match) const;
  RecordPtr latest_of_series(const MatchRecord& record) const;  // Null if none is in memory.
  const std::map<MatchId, std::string>& damaged() const { return damaged_; }

  // For the router.
  bool knows(MatchId match) const {
    return index_.find(match) != nullptr || damaged_.contains(match);
  }
  AttendanceNews take_attendance_news();

  std::size_t live_count() const { return index_.live_count(); }
  bool is_empty() const { return index_.is_empty() && followers_.is_empty(); }

 private:
  void list(const v1::List& request, const ReplyTo& reply_to);
  void work_on(PageMaker page);
  void tell_readers(const MatchRecord& record, std::optional<v1::ErrorCode> failure);
  void store_link_to(const MatchRecord& rematch);
  void update(Report report);
  bool has_followers_to_seat() const {
    return !followers_.is_empty() && index_.one_in_play() != nullptr;
  }
  void seat_some_followers();
  void open(SeatRequest& request);
  void open(const FindSeat& request);
  void open(const Visit& visit) { context_.outbox.open_here(visit); }
  void open(const Follow& follow);
  const MatchIndex::Entry* partner_for_returning(const MatchIndex::Entry& own) const;
  std::optional<v1::ErrorCode> make_room(Payer payer);
  void join(SeatRequest& request);
  void pair_or_create(SeatRequest& request);
  std::variant<MatchRecord, Refusal> draft_for(const SeatRequest& request,
                                               const GamePtr& game) const;
  std::optional<Refusal> seat_programs(const SeatRequest& request, MatchRecord& draft) const;
  void send_to_free_seat(MatchId match, SeatRequest& request);
  Invite unused_invite() const;

  Context& context_;
  Tags& tags_;
  Catalogue games_;
  MatchIndex index_;
  Serial last_serial_ = 0;
  // Spectators who asked to watch any match, and are waiting for one to start.
  Followers followers_;
  std::deque<PageMaker> searches_;
  std::map<MatchId, std::string> damaged_;
  AttendanceNews attendance_news_;
};

}  // namespace ttt::server
