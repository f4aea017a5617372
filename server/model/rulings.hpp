// A ruling is a decision of the operator's: to end or hide a match or an event, or to ban some
// networks. Rulings are shared items. So every thread of every node has them all, and applies them
// both to what it holds now and to what it loads later. None is missed when a match changes node.
#pragma once

#include <vector>

#include "model/item_table.hpp"

namespace ttt::server {

struct Ban {
  std::uint64_t first;  // Networks, as in `Peer`.
  std::uint64_t last;
  Serial until = kForEver;
};

Item ruling_to_ban(const Ban& ban);
Item ruling_to_end(MatchId match);
Item ruling_to_hide(MatchId match);

// The bans that have not expired, in order of network.
std::vector<Ban> bans_in(const ItemTable& shared, Serial now);
bool is_banned(const ItemTable& shared, std::uint64_t network, Serial now);
bool is_to_be_ended(const ItemTable& shared, MatchId match);
bool is_hidden(const ItemTable& shared, Id id);
// Hiding an event hides its matches too. `event` may be kNone.
bool is_hidden(const ItemTable& shared, MatchId match, Id event);

}  // namespace ttt::server
