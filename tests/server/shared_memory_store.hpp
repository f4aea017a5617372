// What PostgreSQL does for a cluster, in memory. store_test.cpp holds both to one contract.
#pragma once

#include <set>

#include "server/memory_store.hpp"

namespace ttt::server {

struct MemoryDatabase {
  MemoryStore rows;
  std::map<Id, NodeId> owners;
  AttendanceNews attendance;
  std::set<NodeId> nodes;  // Those that hold a lease.
};

class SharedMemoryStore final : public SharedStore {
 public:
  SharedMemoryStore(MemoryDatabase& database, NodeId node) : database_(database), node_(node) {}

  Index read_index() override { return rows().read_index(); }
  Loaded load(MatchId match) override { return rows().load(match); }
  void list(PageMaker& page) override { rows().list(page, database_.attendance); }
  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    return rows().remove_ended_before(time, most);
  }
  std::size_t remove_expired_items(Serial now, std::size_t most) override {
    return rows().remove_expired_items(now, most);
  }
  std::vector<Item> read_items(const ItemQuery& query) override { return rows().read_items(query); }
  Format format() override { return kNewestFormat; }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override {
    if (!database_.nodes.contains(node_)) throw StoreError("this node's lease has ended");
    std::vector<MatchId> left_out;
    for (const Save& each : saves) {
      if ((each.record && clashes(*each.record)) || !rows().save({&each, 1}, now).empty()) {
        left_out.push_back(each.record->id);
        continue;
      }
      if (each.record) database_.owners.emplace(each.record->id, node_);
      for (const Item& item : each.items) {
        if (item.scope == Item::Scope::kOwned) database_.owners[item.parent] = node_;
      }
    }
    return left_out;
  }

  std::optional<Location> find(Id id) override {
    for (const Item& head : read_items(item_with_key<items::Actor>(key_of(id)))) {
      const bool is_live = head.scope == Item::Scope::kOwned;
      return Location{id, is_live ? owner_of(id) : NodeId::kNone, is_live};
    }
    const auto rematch =
        first([&](const MatchRecord& each) { return each.rematch_of == id && !each.outcome; });
    return rematch ? rematch : first([&](const MatchRecord& each) { return each.id == id; });
  }

  std::optional<Location> find(Invite invite) override {
    return first([&](const MatchRecord& each) {
      return invite != Invite::kNone && each.invite == invite && !each.outcome;
    });
  }

  std::optional<Location> find(const TokenDigest& token) override {
    std::optional<Location> best;
    const auto rank = [](const Location& each) { return std::pair(!each.is_live, each.is_queued); };
    for (const RecordPtr& record : rows().records()) {
      if (record->seat_of(token) && (!best || rank(location(*record)) <= rank(*best))) {
        best = location(*record);
      }
    }
    return best;
  }

  std::optional<Location> find_queued(const std::string& queue) override {
    return first([&](const MatchRecord& each) { return queue_of(each) == queue; });
  }

  Swept sweep(const Sweep& sweep) override {
    Swept swept{.format = format()};
    for (const auto& [serial, there] : sweep.attendance) database_.attendance[serial] = there;
    for (const RecordPtr& record : rows().records()) {
      if (!record->outcome) sweep_match(record, sweep, swept);
    }
    for (const Item& head : read_items(ItemsInScope{Item::Scope::kOwned})) {
      const bool has_results =
          !read_items(ItemsOfParent{head.parent, kind_name<items::Result>()}).empty();
      if (adopt(head.parent, sweep) || (owner_of(head.parent) == node_ && has_results)) {
        swept.actors.push_back(head.parent);
      }
    }
    const std::vector<Item> shared = read_items(ItemsInScope{Item::Scope::kShared});
    if (std::exchange(last_shared_, shared) != shared) swept.shared = shared;
    return swept;
  }

 private:
  MemoryStore& rows() { return database_.rows; }

  bool clashes(const MatchRecord& record) {
    return !database_.owners.contains(record.id) && first([&](const MatchRecord& other) {
      return other.serial == record.serial ||
             (record.invite != Invite::kNone && other.invite == record.invite && !other.outcome &&
              !record.outcome);
    });
  }

  // None, if its node has gone.
  NodeId owner_of(Id id) const {
    const NodeId owner = database_.owners.at(id);
    return database_.nodes.contains(owner) ? owner : NodeId::kNone;
  }

  bool adopt(Id id, const Sweep& sweep) {
    const bool is_ours = owner_of(id) == NodeId::kNone && database_.nodes.contains(node_) &&
                         static_cast<std::uint64_t>(id) % sweep.share_count == sweep.share;
    if (is_ours) database_.owners[id] = node_;
    return is_ours;
  }

  void sweep_match(const RecordPtr& record, const Sweep& sweep, Swept& swept) {
    if (adopt(record->id, sweep)) {
      database_.attendance[record->serial] = {.is_abandoned = !record->has_opponents()};
      if (rows().harm_to(*record) == MemoryStore::Harm::kRecord) {
        swept.damaged.push_back({record->id, "its record is damaged"});
      } else {
        swept.adopted.push_back(record);
      }
    }
    const std::optional<std::string> queue = queue_of(*record);
    if (queue && database_.owners.at(record->id) == node_ &&
        database_.owners.at(find_queued(*queue)->id) != node_) {
      swept.misplaced.push_back(record->id);
    }
  }

  Location location(const MatchRecord& record) const {
    return {record.id, owner_of(record.id), !record.outcome, queue_of(record).has_value()};
  }

  std::optional<Location> first(const std::function<bool(const MatchRecord&)>& is_wanted) {
    for (const RecordPtr& record : rows().records()) {
      if (is_wanted(*record)) return location(*record);
    }
    return std::nullopt;
  }

  MemoryDatabase& database_;
  NodeId node_;
  std::optional<std::vector<Item>> last_shared_;
};

}  // namespace ttt::server
