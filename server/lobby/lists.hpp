// Makes the pages that answer List and ListGames. The lobby and the stores share this code.
#pragma once

#include <optional>

#include "messages/outbox.hpp"

namespace ttt::server {

// The lobby lists matches by rank, the highest first. These are the ranks of live matches. A
// finished match's rank is higher the later it ended.
enum LiveRank : std::int64_t { kUnranked, kAlone, kWaitingToBePaired, kOfTwo };

LiveRank rank_of(const MatchRecord& live);

// A waiting match is left out of lists while its player is disconnected. So are private matches,
// and those that were cancelled before an opponent came.
bool is_in_lists(const Report& report);

std::variant<ListQuery, Refusal> query_for(const v1::List& request, const ReplyTo& reply_to);

// One page in the making. It is offered matches in the list's order, and keeps those that belong.
class PageMaker {
 public:
  explicit PageMaker(ListQuery query) : query_(std::move(query)), cursor_(query_.before) {}

  const ListQuery& query() const { return query_; }
  const std::vector<Report>& matches() const { return matches_; }
  // The next match offered must come below the cursor, and have at least the lowest rank.
  ListPlace cursor() const { return cursor_; }
  std::int64_t lowest_rank() const { return query_.only_waiting ? kWaitingToBePaired : kUnranked; }
  // How many more matches the page wants. It asks for one more than it lists, to find out whether a
  // next page exists.
  std::size_t room() const { return next_page_ ? 0 : query_.size + 1 - matches_.size(); }

  // A damaged match is offered with a null record.
  void offer(ListPlace place, const Report& match);
  void pass_over(ListPlace place);
  // Ends the page early, to limit the work that one request causes. The client can ask for the next
  // page, which starts at the cursor.
  void cut_short();

  void spend(Cost cost) { unpaid_ += cost; }
  Cost unpaid() const { return unpaid_; }
  void charge(Outbox& outbox);
  void answer(Outbox& outbox);

 private:
  bool belongs(const Report& match) const;

  ListQuery query_;
  ListPlace cursor_;
  std::vector<Report> matches_;
  ListPlace last_kept_;
  std::optional<ListPlace> next_page_;
  Cost unpaid_{};
};

v1::ServerFrame page_of_games(const v1::ListGames& request, const Catalogue& games);

}  // namespace ttt::server
