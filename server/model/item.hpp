// An item is anything that is stored besides matches and their games: a ban, say, or a result that
// waits to be read. It is a message of items.proto under a key. The stores know no kind of item, so
// backups, imports, retention and failover cover a new kind without being told of it.
//
//   Item ban = Item::of("some key", items::Ban());
//   std::optional<items::Ban> value = ban.as<items::Ban>();
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "model/ids.hpp"
#include "model/items.pb.h"
#include "model/limits.hpp"

namespace ttt::server {

template <typename Message>
const std::string& kind_name() {
  static const std::string name(Message::descriptor()->name());
  return name;
}

struct Item {
  // Who keeps the item in memory. These numbers are stored.
  enum class Scope : std::uint8_t {
    kStored = 0,  // Nobody. It is read when it is wanted.
    // Every thread of every node, as `Context::shared`. `Shard::write_shared` sets this scope.
    kShared = 1,
    kOwned = 2,  // The node that wrote it. If that node goes, another adopts it.
  };

  static constexpr std::size_t kMostKeyBytes = 200;
  static constexpr std::size_t kMostValueBytes = 256 << 10;  // A whole LC-2 memory fits.

  template <typename Message>
  static Item of(std::string key, const Message& value) {
    return {kind_name<Message>(), std::move(key), value.SerializeAsString()};
  }

  // Nothing, if the item is of another kind or is damaged.
  template <typename Message>
  std::optional<Message> as() const {
    Message message;
    if (kind != kind_name<Message>() || !value || !message.ParseFromString(*value)) {
      return std::nullopt;
    }
    return message;
  }

  // Returns a copy with no value. Writing such a copy removes the item from the store.
  Item removal() const { return {.kind = kind, .key = key, .scope = scope, .parent = parent}; }

  bool operator==(const Item&) const = default;

  std::string kind;
  std::string key;  // Any bytes. Writing an item replaces the one with the same kind and key.
  std::optional<std::string> value;
  Scope scope = Scope::kStored;

  // The store removes an item by itself in three cases. Retention is the housekeeping that removes
  // what ended longer ago than the operator wants to keep.
  Id parent = Id::kNone;         // When retention removes this match or actor.
  Serial expires_at = kForEver;  // Within a minute or so of this time. Readers must check it.
  Serial ended_at = kForEver;    // When retention reaches this time. Its siblings go with it.
};

// Sixteen hexadecimal digits, so that keys sort as the numbers do.
std::string key_of(std::uint64_t number);
inline std::string key_of(Id id) {
  return key_of(static_cast<std::uint64_t>(id));
}

// The items of one kind whose keys are at least `from` and less than `below`, in order of key.
struct ItemsInRange {
  std::string kind;
  std::string from;
  std::string below;
  std::uint32_t most = 100;
};

template <typename Message>
ItemsInRange item_with_key(const std::string& key) {
  return {kind_name<Message>(), key, key + '\0', 1};
}

// The items of one match or actor, in the order that they were last written.
struct ItemsOfParent {
  Id parent;
  std::string kind;  // Empty for every kind.
};

// Every shared item, or every item that this node owns, in no particular order.
struct ItemsInScope {
  Item::Scope scope;
};

using ItemQuery = std::variant<ItemsInRange, ItemsOfParent, ItemsInScope>;

}  // namespace ttt::server
