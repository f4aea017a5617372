// Pages of the lists of matches and games. The lobby and the store both answer with them.
#pragma once

#include <optional>

#include "messages/outbox.hpp"

namespace ttt::server {

// The ranks of live matches in the lobby's order. A finished match's rises with the time of its
// end.
enum LiveRank : std::int64_t { kUnranked, kAlone, kWaitingToBePaired, kOfTwo };

LiveRank rank_of(const MatchRecord& live);

// A place in the queue for pairing is not, while its player is away.
bool is_in_lists(const Report& report);

std::variant<ListQuery, Refusal> query_for(const v1::List& request, const ReplyTo& reply_to);

// One page in the making. It is offered matches in the list's order, and keeps those that belong.
class PageMaker {
 public:
  explicit PageMaker(ListQuery query) : query_(std::move(query)), cursor_(query_.before) {}

  const ListQuery& query() const { return query_; }
  const std::vector<Report>& matches() const { return matches_; }
  // What is offered next must come below this, and have at least that rank.
  ListPlace cursor() const { return cursor_; }
  std::int64_t lowest_rank() const { return query_.only_waiting ? kWaitingToBePaired : kUnranked; }
  // How many more it can use. The last only shows that there is another page.
  std::size_t room() const { return next_page_ ? 0 : query_.size + 1 - matches_.size(); }

  // Its record is null if it is damaged.
  void offer(ListPlace place, const Report& match);
  void pass_over(ListPlace place);
  // Enough work has been done. The asker can go on from the cursor.
  void cut_short();
  // For a store that has only the order of the newest first.
  void do_without_ranks() { query_.is_for_lobby = false; }

  void spend(Cost cost) { unpaid_ += cost; }
  Cost unpaid() const { return unpaid_; }
  void charge(Outbox& outbox);
  void answer(Outbox& outbox);

 private:
  bool belongs(const Report& match) const;
  bool is_narrowed() const { return query_.only_waiting || !query_.search.accepts_all(); }

  ListQuery query_;
  ListPlace cursor_;
  std::vector<Report> matches_;
  ListPlace last_kept_;
  std::optional<ListPlace> next_page_;
  Cost unpaid_{};
};

v1::ServerFrame page_of_games(const v1::ListGames& request, const Catalogue& games);

}  // namespace ttt::server
