#include "model/record_items.hpp"

#include <charconv>

#include "ttt/names.hpp"

namespace ttt::server {
namespace {

// Keys sort upwards, so this puts the newest match first.
std::string key_of_played(const Person& person, Serial serial) {
  return std::string(bytes_of(person)) + key_of(static_cast<std::uint64_t>(kForEver - serial));
}

// Each bundled player counts as one opponent, so that people have a record against it.
std::string opponent_in(const std::optional<Player>& other) {
  if (!other || other->program == Player::Program::kUploaded) return "";
  if (other->program != Player::Program::kNone) return {static_cast<char>(other->program)};
  return other->person == Person() ? "" : std::string(bytes_of(other->person));
}

Item played_item(const MatchRecord& record, v1::Seat seat) {
  v1::MatchSummary summary;
  describe(record, summary);
  items::Played played;
  played.set_summary(summary.SerializeAsString());
  if (record.outcome) played.set_result(record.outcome->result);
  played.set_seat(seat);
  played.set_opponent(opponent_in(record.players[opponent_of(seat)]));
  played.set_event(static_cast<std::uint64_t>(record.event()));
  Item item = Item::of(key_of_played(record.players[seat]->person, record.serial), played);
  item.parent = record.id;
  return record.was_cancelled() ? item.removal() : item;
}

template <typename Message>
Item item_for_reader(Id reader, const MatchRecord& record, Message message) {
  const auto tag_in = [&](v1::Seat seat) {
    return static_cast<std::uint32_t>(record.players[seat] ? record.players[seat]->tag
                                                           : Tag::kNone);
  };
  message.set_match(static_cast<std::uint64_t>(record.id));
  message.set_x_tag(tag_in(v1::SEAT_X));
  message.set_o_tag(tag_in(v1::SEAT_O));
  Item item = Item::of(key_of(record.id) + key_of(reader), message);
  item.parent = reader;
  return item;
}

}  // namespace

std::vector<Item> items_following_from(const MatchRecord& record, PerSeat<bool> absent,
                                       Serial now) {
  std::vector<Item> all;
  // Someone who holds both seats gets one item, since the two have the same key.
  for (const v1::Seat seat : kSeats) {
    if (record.players[seat] && record.players[seat]->person != Person())
      all.push_back(played_item(record, seat));
  }
  for (const Id reader : record.readers) {
    const Item awaited = item_for_reader(reader, record, items::Awaited());
    all.push_back(record.outcome ? awaited.removal() : awaited);
    if (!record.outcome) continue;
    items::Result result;
    result.set_result(record.outcome->result);
    result.set_reason(record.outcome->reason);
    result.set_x_absent(absent.x);
    result.set_o_absent(absent.o);
    result.set_ended_at(now);
    all.push_back(item_for_reader(reader, record, result));
  }
  return all;
}

ItemsInRange matches_of(const Person& person, Serial before, std::uint32_t most) {
  return {kind_name<items::Played>(), key_of_played(person, before - 1), key_of_played(person, 0),
          most};
}

Serial serial_of_played(const Item& played) {
  const std::string_view digits = std::string_view(played.key).substr(sizeof(Person));
  Serial reversed = 0;
  std::from_chars(digits.begin(), digits.end(), reversed, 16);
  return kForEver - reversed;
}

}  // namespace ttt::server
