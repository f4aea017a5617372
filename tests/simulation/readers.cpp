#include "simulation/readers.hpp"

#include "model/rulings.hpp"
#include "server/tally.hpp"

namespace ttt::simulation {

using namespace server;

void Readers::act() {
  if (is_live(for_entrants_)) rumours_.match_for_entrants = to_string(for_entrants_);
  Node& node = servers_.pick();
  Shard& shard = node.server().shard(kLobbyShard);
  if (!dice_.is_hostile || !node.is_running() || shard.is_suspended()) return;

  if (tallies_.size() < 2 && dice_.one_in(4)) {
    shard.actors().create(Tally::kKind, {}, [this](Id tally) {
      tallies_.push_back(tally);
      rumours_.tallies.push_back(to_string(tally));
    });
  } else if (!tallies_.empty() && dice_.one_in(12)) {
    make_match(shard, !is_live(for_entrants_));
  } else if (!unattended_.empty() && dice_.one_in(8)) {
    const Item ruling = ruling_to_end(unattended_.back());
    unattended_.pop_back();
    shard.write_shared({ruling}, [this, ruling](bool is_stored) {
      if (is_stored) said_to_be_stored_.push_back(ruling);
    });
  }
}

bool Readers::is_live(MatchId match) const {
  const RecordPtr record = servers_.store().record_of(match);
  return record && !record->outcome;
}

void Readers::make_match(Shard& shard, bool is_for_entrants) {
  MatchRecord draft{.game = shard.lobby().games().at("classic")};
  for (const v1::Seat seat : kSeats) {
    draft.players[seat] = {.token =
                               digest_of(is_for_entrants ? Bot::token_of_entrant(seat)
                                                         : std::to_string(dice_.below(SIZE_MAX)))};
  }
  std::ranges::copy_if(tallies_, std::back_inserter(draft.readers),
                       [this](Id) { return !dice_.one_in(4); });
  const MatchId match = std::get<MatchId>(shard.lobby().create(std::move(draft), Payer::kServer));
  if (is_for_entrants) {
    for_entrants_ = match;
  } else {
    unattended_.push_back(match);
  }
}

std::size_t Readers::stored_count(const std::string& tally) const {
  return servers_.store().read_items(ItemsOfParent{*parse_id(tally), Tally::kCounted}).size();
}

void Readers::audit(bool is_final) {
  for (const Id tally : tallies_) {
    std::vector<std::string> ended;
    for (const RecordPtr& record : servers_.store().endings()) {
      if (std::ranges::count(record->readers, tally) > 0) ended.push_back(to_string(record->id));
    }
    const std::vector<Item> counted =
        servers_.store().read_items(ItemsOfParent{tally, Tally::kCounted});
    require(counted.size() <= ended.size() &&
                std::equal(
                    counted.begin(), counted.end(), ended.begin(),
                    [](const Item& item, const std::string& match) { return item.value == match; }),
            "each result is counted once, in order, and only when its match has ended");
    require(rumours_.most_shown[to_string(tally)] <= counted.size(),
            "a count that was shown survives");
    if (!is_final) continue;
    require(counted.size() == ended.size(), "every result reaches its readers");
    counts_.results += counted.size();
  }
  if (is_final) audit_shared();
}

void Readers::audit_shared() {
  const std::vector<Item> stored = servers_.store().read_items(ItemsInScope{Item::Scope::kShared});
  for (const Item& item : said_to_be_stored_) {
    require(std::ranges::count(stored, item) == 1, "a shared item that was said to be stored is");
  }
  for (Node& node : servers_.nodes()) {
    for (ShardIndex shard = 0; shard < node.server().settings.shard_count; ++shard) {
      require(
          node.server().shard(shard).shared()->read(ItemsInScope{Item::Scope::kShared}) == stored,
          "every shard has the shared items");
    }
  }
}

}  // namespace ttt::simulation
