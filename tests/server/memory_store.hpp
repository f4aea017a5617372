// A store in a map, for tests with no disk. store_test.cpp holds it to the same contract as the
// real ones.
#pragma once

#include <algorithm>
#include <map>

#include "store/store.hpp"

namespace ttt::server {

class MemoryStore final : public Store {
 public:
  enum class Harm { kNone, kRecord, kKeys };

  // Until it is undone, writing to that match is a fault.
  void harm(const MatchRecord& record, Harm harm) { rows_.at(record.serial).harm = harm; }
  Harm harm_to(const MatchRecord& record) const { return rows_.at(record.serial).harm; }

  Index read_index() override {
    Index index;
    for (const auto& [serial, row] : rows_) {
      if (row.harm == Harm::kRecord && !row.record->outcome) {
        index.damaged.push_back({row.record->id, "its record is damaged"});
      } else if (!row.record->outcome) {
        index.live.push_back(row.record);
      }
      index.last_serial = serial;
    }
    return index;
  }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override {
    for (const Save& each : saves) {
      Row& row = rows_[each.record->serial];
      if (row.harm != Harm::kNone)
        throw std::logic_error("expected that a damaged match is left untouched");
      row.written_at = now;
      if (each.writes_record) row.record = each.record;
      if (!each.key) continue;
      row.keys.resize(std::max<std::size_t>(row.keys.size(), each.key_index + 1));
      row.keys[each.key_index] = *each.key;
    }
    return {};
  }

  Loaded load(MatchId match) override {
    for (const auto& [serial, row] : rows_) {
      if (row.record->id != match) continue;
      if (row.harm == Harm::kRecord) return {.damage = "its record is damaged"};
      Loaded loaded{.record = row.record, .keys = row.keys};
      if (row.record->outcome) loaded.keys.resize(row.record->final_key_count);
      if (row.harm == Harm::kKeys) loaded.keys.push_back({.key = ' '});  // No game's log has one.
      return loaded;
    }
    return {};
  }

  void list(PageMaker& page) override { list(page, {}); }

  void list(PageMaker& page, const CrowdNews& crowds) const {
    std::map<ListPlace, Report, std::greater<>> all;
    for (const auto& [serial, row] : rows_) {
      const bool is_live = !row.record->outcome;
      if (is_live == page.query().finished || (is_live && row.harm == Harm::kRecord)) continue;
      const Crowd crowd = is_live && crowds.contains(serial) ? crowds.at(serial) : Crowd();
      const std::int64_t rank = is_live ? rank_of(*row.record) : row.written_at;
      all[{page.query().is_for_lobby ? rank : page.cursor().rank, serial}] = {
          row.record, crowd.spectators, false, crowd.is_abandoned};
    }
    for (auto each = all.upper_bound(page.cursor()); each != all.end() && page.room() > 0; ++each) {
      page.offer(each->first, each->second);
    }
  }

  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    std::size_t seen = 0;
    return std::erase_if(rows_, [&](const auto& entry) {
      return entry.second.record->outcome && entry.second.written_at < time && seen++ < most;
    });
  }

  void rule(const Ruling& ruling, Serial now) override {
    rulings_ = rulings_.with(ruling, now);
    for (auto& [serial, row] : rows_) {
      if (ruling == Ruling::on(row.record->id, Ruling::Kind::kHide))
        row.record = hidden(row.record);
    }
  }

  std::optional<Rulings> read_new_rulings() override { return rulings_; }

  // The oldest first.
  std::vector<RecordPtr> records() const {
    std::vector<RecordPtr> all;
    all.reserve(rows_.size());
    for (const auto& [serial, row] : rows_) all.push_back(row.record);
    return all;
  }

 private:
  struct Row {
    RecordPtr record;
    std::vector<LoggedKey> keys;
    Serial written_at = 0;
    Harm harm = Harm::kNone;
  };

  std::map<Serial, Row> rows_;
  Rulings rulings_;
};

}  // namespace ttt::server
