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

  // As if an ending that was shown had never been stored.
  void forget_ending(const RecordPtr& live) { rows_.at(live->serial).record = live; }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override {
    std::vector<MatchId> left_out;
    for (const Save& each : saves) {
      if (each.record && !write_match(each, now)) {
        left_out.push_back(each.record->id);
        continue;
      }
      for (const Item& item : each.items) items_.write(item);
    }
    return left_out;
  }

  std::vector<Item> read_items(const ItemQuery& query) override { return items_.read(query); }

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

  void list(PageMaker& page, const AttendanceNews& attendance) const {
    std::map<ListPlace, Report, std::greater<>> all;
    for (const auto& [serial, row] : rows_) {
      const bool is_live = !row.record->outcome;
      if (is_live == page.query().finished || (is_live && row.harm == Harm::kRecord)) continue;
      const Attendance there =
          is_live && attendance.contains(serial) ? attendance.at(serial) : Attendance();
      const std::int64_t rank = is_live ? rank_of(*row.record) : row.written_at;
      all[{page.query().is_for_lobby ? rank : page.cursor().rank, serial}] = {
          row.record, there.spectators, false, there.is_abandoned};
    }
    for (auto each = all.upper_bound(page.cursor()); each != all.end() && page.room() > 0; ++each) {
      page.offer(each->first, each->second);
    }
  }

  std::size_t remove_expired_items(Serial now, std::size_t most) override {
    std::size_t expired = 0;
    return items_.remove_if([&](const Item& item) {
      if (item.expires_at > now) return false;
      ++expired;
      return expired <= most;
    });
  }

  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    std::vector<Id> parents;
    std::erase_if(rows_, [&](const auto& entry) {
      const Row& row = entry.second;
      if (!row.record->outcome || row.written_at >= time || parents.size() == most) return false;
      parents.push_back(row.record->id);
      return true;
    });
    items_.remove_if([&](const Item& item) {
      if (item.ended_at >= time || parents.size() == most) return false;
      parents.push_back(item.parent);
      return true;
    });
    items_.remove_if([&](const Item& item) {
      return item.parent != Id::kNone && std::ranges::count(parents, item.parent) > 0;
    });
    return parents.size();
  }

  // Null if there is none. Unlike `load`, this sees through any harm.
  RecordPtr record_of(MatchId match) const {
    const auto found =
        std::ranges::find(rows_, match, [](const auto& row) { return row.second.record->id; });
    return found == rows_.end() ? nullptr : found->second.record;
  }

  // In the order that they were stored.
  const std::vector<RecordPtr>& endings() const { return endings_; }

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

  bool write_match(const Save& save, Serial now) {
    Row& row = rows_[save.record->serial];
    if (row.harm != Harm::kNone)
      throw std::logic_error("expected that a damaged match is left untouched");
    if (row.record && row.record->outcome) return false;
    row.written_at = now;
    if (save.writes_record) row.record = save.record;
    if (row.record->outcome) endings_.push_back(row.record);
    if (!save.key) return true;
    row.keys.resize(std::max<std::size_t>(row.keys.size(), save.key_index + 1));
    row.keys[save.key_index] = *save.key;
    return true;
  }

  std::map<Serial, Row> rows_;
  std::vector<RecordPtr> endings_;
  ItemTable items_;
};

}  // namespace ttt::server
