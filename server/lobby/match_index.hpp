// What the lobby knows of the matches in memory, with an index for each way of looking one up.
#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "lobby/lists.hpp"

namespace ttt::server {

class MatchIndex {
  // A list can be in either of two orders: newest first, or by the lobby's ranks.
  struct Newest;
  struct ForLobby;
  template <typename Order>
  using Hook = boost::intrusive::set_base_hook<boost::intrusive::tag<Order>,
                                               boost::intrusive::optimize_size<true>>;

 public:
  struct Entry : Hook<Newest>, Hook<ForLobby>, boost::intrusive::list_base_hook<> {
    const MatchRecord& record() const { return *report.record; }

    ListPlace place;                      // In the lobby's order.
    mutable std::uint64_t term_bits = 0;  // Worked out by the first search that passes.
    Report report;
    Payer creator = Payer::kServer;  // Whose limit of matches it counts towards.
    bool is_committed = false;       // Until then it is in no list.
    bool is_seat_promised = false;   // Someone has been sent to the free seat.
    bool is_set_aside = false;  // It is damaged. It counts for nothing, but can still be found.
  };

  const Entry* find(MatchId match) const;
  const Entry* find(Invite invite) const;
  const Entry* find(const TokenDigest& token) const;

  // The match that has waited longest for a player to be paired with. Games are compared by name,
  // so a player who began waiting before a game was reloaded can still be paired.
  const Entry* find_waiting(const Game& game, TimeControl clock, bool is_bot) const;
  const Entry* one_in_play() const;
  // The address's oldest match that its only player has left, and that has no invite.
  const Entry* find_abandoned(Payer creator) const;
  // Offers matches to the page. Returns false if it stopped early because the work had cost `most`.
  bool fill(PageMaker& page, Cost most) const;

  std::size_t live_count() const { return live_count_; }
  std::size_t live_count(Payer creator) const;
  bool is_empty() const;

  void add(RecordPtr record, Payer creator);
  void update(Report report);
  void remove(MatchId match);

  void set_aside(MatchId match);
  void disown(MatchId match);  // It no longer counts towards any address's limit.

  void promise_seat(MatchId match, const TokenDigest& token);
  void withdraw_promise(MatchId match, const TokenDigest& token);

 private:
  template <typename Order>
  struct PlaceIn {
    using type = ListPlace;
    ListPlace operator()(const Entry& entry) const {
      return {std::is_same_v<Order, ForLobby> ? entry.place.rank : 0, entry.place.serial};
    }
  };
  template <typename Order>
  using List = boost::intrusive::set<Entry, boost::intrusive::base_hook<Hook<Order>>,
                                     boost::intrusive::key_of_value<PlaceIn<Order>>>;
  struct Lists {
    List<Newest> newest;
    List<ForLobby> for_lobby;
  };
  using QueueKey = std::tuple<std::string, TimeControl, bool, Serial>;

  // Every change to an entry goes through here, so that no index can be left behind.
  void change(MatchId match, const auto& edit);
  void link(Entry& entry);
  void unlink(Entry& entry);
  Lists* lists_of(const Entry& entry);
  void forget_token(const TokenDigest& token, MatchId match);

  boost::unordered_flat_map<MatchId, std::unique_ptr<Entry>> entries_;
  boost::unordered_flat_map<Invite, MatchId> by_invite_;
  boost::unordered_flat_map<TokenDigest, MatchId> by_token_;
  boost::unordered_flat_map<Payer, std::uint32_t> live_by_creator_;
  std::map<QueueKey, MatchId> waiting_;
  std::map<std::pair<Payer, Serial>, MatchId> abandoned_;
  boost::intrusive::list<Entry> in_play_;  // The public ones, with the latest news last.
  Lists live_;
  Lists finished_;
  std::int64_t last_ending_ = kOfTwo;
  std::size_t live_count_ = 0;
};

}  // namespace ttt::server
