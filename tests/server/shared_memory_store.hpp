// What PostgreSQL does for a cluster, in memory. store_test.cpp holds both to one contract.
#pragma once

#include <set>

#include "server/memory_store.hpp"

namespace ttt::server {

struct MemoryDatabase {
  MemoryStore rows;
  std::map<MatchId, NodeId> owners;
  CrowdNews crowds;
  std::set<NodeId> nodes;  // Those that hold a lease.
};

class SharedMemoryStore final : public SharedStore {
 public:
  SharedMemoryStore(MemoryDatabase& database, NodeId node) : database_(database), node_(node) {}

  Index read_index() override { return rows().read_index(); }
  Loaded load(MatchId match) override { return rows().load(match); }
  void list(PageMaker& page) override { rows().list(page, database_.crowds); }
  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    return rows().remove_ended_before(time, most);
  }
  void rule(const Ruling& ruling, Serial now) override { rows().rule(ruling, now); }
  std::optional<Rulings> read_new_rulings() override { return rows().read_new_rulings(); }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override {
    if (!database_.nodes.contains(node_)) throw StoreError("this node's lease has ended");
    std::vector<MatchId> clashes;
    for (const Save& each : saves) {
      const MatchRecord& record = *each.record;
      const auto is_in_the_way = [&](const MatchRecord& other) {
        return other.serial == record.serial ||
               (record.invite != Invite::kNone && other.invite == record.invite && !other.outcome &&
                !record.outcome);
      };
      if (!database_.owners.contains(record.id) && first(is_in_the_way)) {
        clashes.push_back(record.id);
        continue;
      }
      database_.owners.emplace(record.id, node_);
      rows().save({&each, 1}, now);
    }
    return clashes;
  }

  std::optional<Whereabouts> find(MatchId match) override {
    const auto rematch =
        first([&](const MatchRecord& each) { return each.rematch_of == match && !each.outcome; });
    return rematch ? rematch : first([&](const MatchRecord& each) { return each.id == match; });
  }

  std::optional<Whereabouts> find(Invite invite) override {
    return first([&](const MatchRecord& each) {
      return invite != Invite::kNone && each.invite == invite && !each.outcome;
    });
  }

  std::optional<Whereabouts> find(const TokenDigest& token) override {
    std::optional<Whereabouts> best;
    const auto rank = [](const Whereabouts& each) {
      return std::pair(!each.is_live, each.is_queued);
    };
    for (const RecordPtr& record : rows().records()) {
      if (record->seat_of(token) && (!best || rank(whereabouts(*record)) <= rank(*best))) {
        best = whereabouts(*record);
      }
    }
    return best;
  }

  std::optional<Whereabouts> find_queued(const std::string& queue) override {
    return first([&](const MatchRecord& each) { return queue_of(each) == queue; });
  }

  Swept sweep(const Sweep& sweep) override {
    Swept swept;
    for (const auto& [serial, crowd] : sweep.crowds) database_.crowds[serial] = crowd;
    for (const RecordPtr& record : rows().records()) {
      if (record->outcome) continue;
      NodeId& owner = database_.owners.at(record->id);
      if (!database_.nodes.contains(owner) && database_.nodes.contains(node_) &&
          static_cast<std::uint64_t>(record->id) % sweep.share_count == sweep.share) {
        owner = node_;
        database_.crowds.erase(record->serial);
        rows().harm_to(*record) == MemoryStore::Harm::kRecord
            ? swept.damaged.push_back({record->id, "its record is damaged"})
            : swept.adopted.push_back(record);
      }
      const std::optional<std::string> queue = queue_of(*record);
      if (owner == node_ && queue && database_.owners.at(find_queued(*queue)->match) != node_) {
        swept.misplaced.push_back(record->id);
      }
    }
    swept.has_format_2 = true;
    return swept;
  }

 private:
  MemoryStore& rows() { return database_.rows; }

  Whereabouts whereabouts(const MatchRecord& record) const {
    const NodeId owner = database_.owners.at(record.id);
    return {record.id, database_.nodes.contains(owner) ? owner : NodeId::kNone, !record.outcome,
            queue_of(record).has_value()};
  }

  std::optional<Whereabouts> first(const std::function<bool(const MatchRecord&)>& is_wanted) {
    for (const RecordPtr& record : rows().records()) {
      if (is_wanted(*record)) return whereabouts(*record);
    }
    return std::nullopt;
  }

  MemoryDatabase& database_;
  NodeId node_;
};

}  // namespace ttt::server
