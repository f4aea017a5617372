// Games and records as the blobs of stored.proto. Decoding throws Unreadable if one is damaged.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "store/store.hpp"

namespace ttt::server {

std::string encode(const GameSource& game);
GamePtr decode_game(std::string_view blob);

std::string encode(const MatchRecord& record);
RecordPtr decode_record(std::string_view blob, GamePtr game);

// An outline has only a game's name and seats, which is all that a list needs.
enum class Detail : std::uint8_t { kWhole, kOutline };

// A match as either store has it. Each column must agree with the record.
struct MatchRow {
  Serial serial;
  MatchId id;
  bool is_live;
  std::string blob;
  std::function<GamePtr(Detail)> game;

  RecordPtr decode(Detail detail = Detail::kWhole) const;
  // Decodes the row, and adds it to `whole`, or to `damaged` if it cannot be read.
  void sort_into(std::vector<RecordPtr>& whole, std::vector<Damage>& damaged) const;
  // The record to show in a list. Returns null if the record is damaged or private, even if the
  // row's `listed` column says otherwise. The record's game may be only an outline.
  RecordPtr for_list() const;
};

struct KeyRow {
  std::int64_t position;
  std::int64_t key;
  std::int64_t thinking_ms;
};

// `read_keys` gives all of the match's rows, in order. Damage is returned, not thrown.
Loaded decode_match(const MatchRow& row, const std::function<std::vector<KeyRow>()>& read_keys);

// An item's optional columns are null when they are not set. Both stores read a null as 0.
inline std::optional<std::int64_t> to_column(Id id) {
  return id == Id::kNone ? std::nullopt : std::optional(static_cast<std::int64_t>(id));
}
inline std::optional<std::int64_t> time_to_column(Serial time) {
  return time == kForEver ? std::nullopt : std::optional(std::max<Serial>(time, 1));
}
inline Serial time_from_column(std::int64_t column) {
  return column == 0 ? kForEver : column;
}

// For copying a store. The visitor is given all that the store holds: every match, oldest first,
// and then every item.
struct StoreVisitor {
  std::function<void(const Loaded& match, MatchId id, Serial ended_at)> on_match;
  std::function<void(const Item& item)> on_item;
};

std::string sha256(std::string_view bytes);

// The stored games that are in use, so that matches of one game share it. This keeps no game alive.
class KnownGames {
 public:
  explicit KnownGames(const Catalogue& hosted);

  // Returns null if the game is not in memory. The caller then reads it, and calls `add`.
  GamePtr find(std::string_view digest, Detail detail) const;
  GamePtr add(std::string_view digest, std::string_view blob);

 private:
  std::map<std::string, std::weak_ptr<const Game>, std::less<>> by_digest_;
  // Without these, a list of finished uploads would decode every program each time.
  std::map<std::string, GamePtr, std::less<>> outlines_;
};

// The key under which a store has written each game. This keeps no game alive either.
template <typename Key>
class GameKeys {
 public:
  const Key& of(const GamePtr& game, const auto& write) {
    if (const auto known = keys_.find(game); known != keys_.end()) return known->second;
    std::erase_if(keys_, [](const auto& each) { return each.first.expired(); });
    return keys_.emplace(game, write()).first->second;
  }
  void clear() { keys_.clear(); }

 private:
  std::map<std::weak_ptr<const Game>, Key, std::owner_less<>> keys_;
};

}  // namespace ttt::server
