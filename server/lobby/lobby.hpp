// Decides which match a request belongs to: pairing, invites, rematches and the list. There is one
// lobby, so of any number who race for a seat exactly one gets it. The match has the last word,
// and sends back a player for whom it turns out to have no seat.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "lobby/allowance.hpp"
#include "lobby/match_index.hpp"
#include "messages/context.hpp"

namespace ttt::server {

class Lobby {
 public:
  explicit Lobby(Context& context) : context_(context), games_(context.settings.games) {}

  // Live matches from the store, oldest first, and its highest serial: at the start, or adopted.
  void restore(std::span<const RecordPtr> live, std::span<const Damage> damaged,
               Serial last_serial);

  // Matches already begun keep the game that they have.
  void set_games(Catalogue games) { games_ = std::move(games); }
  const Catalogue& games() const { return games_; }

  void handle(const Request& request);
  void handle(Routed& routed);
  void handle(const Unfollow& unfollow);
  void handle(const LinkLost& lost);
  void handle(Report& report);
  void handle(TurnedAway& turned_away);
  void handle(const RematchWanted& wanted);
  void handle(const Forgotten& forgotten);
  void handle(Damage& damage);
  void tick() {
    guesses_.tick();
    upload_kib_.tick();
  }

  // A crowd that waits for any match to start is sent to one a few at a time, and a long search is
  // done in slices.
  bool has_chores() const { return has_followers_to_seat() || !searches_.empty(); }
  void do_some_chores();

  // For the operator.
  RecordPtr find(MatchId match) const;
  const std::map<MatchId, std::string>& damaged() const { return damaged_; }

  // For the router.
  bool knows(MatchId match) const {
    return index_.find(match) != nullptr || damaged_.contains(match);
  }
  bool is_guessing(Peer peer) const { return guesses_.is_used_up(peer); }
  CrowdNews take_crowd_news();
  void set_has_format_2(bool has) { has_format_2_ = has; }

  std::size_t live_count() const { return index_.live_count(); }
  bool is_empty() const { return index_.is_empty() && followers_.empty(); }

 private:
  void list(const v1::List& request, const ReplyTo& reply_to);
  void work_on(PageMaker page);
  void update(Report report);
  bool has_followers_to_seat() const {
    return !followers_.empty() && index_.one_in_play() != nullptr;
  }
  void seat_some_followers();
  void open(SeatRequest& request);
  void open(const FindSeat& request);
  void open(const Visit& visit);
  void open(const Follow& follow);
  const MatchIndex::Entry* partner_for_returning(const MatchIndex::Entry& own) const;
  std::optional<v1::ErrorCode> make_room(std::optional<std::uint64_t> network);
  void join(SeatRequest& request);
  std::optional<Refusal> objection_to_upload(Peer peer) const;
  void pair_or_create(SeatRequest& request);
  void send_to_free_seat(MatchId match, SeatRequest& request);
  MatchId create(MatchRecord record, std::optional<std::uint64_t> network);
  Invite unused_invite() const;
  Refusal unknown_game() const;

  Context& context_;
  Catalogue games_;
  MatchIndex index_;
  Serial last_serial_ = 0;
  // Waiting for a match to start.
  std::map<std::tuple<LinkId, ShardIndex, std::uint32_t>, ReplyTo> followers_;
  std::deque<PageMaker> searches_;
  Allowance guesses_{context_, context_.limits.wrong_invites_per_minute, std::chrono::minutes(1)};
  Allowance upload_kib_{context_, std::int64_t{context_.limits.upload_mib_per_address} << 10,
                        std::chrono::days(1)};
  // A cluster's store has format 1 while a node of version 0.1 is in it. At first that is not
  // known.
  std::optional<bool> has_format_2_ =
      context_.settings.is_cluster ? std::nullopt : std::optional(true);
  std::map<MatchId, std::string> damaged_;
  CrowdNews crowd_news_;
};

}  // namespace ttt::server
