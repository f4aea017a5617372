#include "model/rulings.hpp"

#include <algorithm>
#include <charconv>

namespace ttt::server {
namespace {

// The migrations to format 3 write keys of these same shapes.
constexpr std::size_t kKeyDigits = 16;

template <typename Kind>
Item ruling_on(MatchId match) {
  Item ruling = Item::of(key_of(match), Kind());
  ruling.scope = Item::Scope::kShared;
  ruling.parent = match;
  return ruling;
}

template <typename Kind>
bool has_ruling_on(const ItemTable& shared, MatchId match) {
  return shared.size() > 0 && shared.find(kind_name<Kind>(), key_of(match)) != nullptr;
}

std::uint64_t number_in(std::string_view digits) {
  std::uint64_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number, 16);
  return number;
}

}  // namespace

Item ruling_to_ban(const Ban& ban) {
  Item ruling = Item::of(key_of(ban.first) + key_of(ban.last), items::Ban());
  ruling.scope = Item::Scope::kShared;
  ruling.expires_at = ban.until;
  return ruling;
}

Item ruling_to_end(MatchId match) {
  return ruling_on<items::End>(match);
}

Item ruling_to_hide(MatchId match) {
  return ruling_on<items::Hide>(match);
}

std::vector<Ban> bans_in(const ItemTable& shared, Serial now) {
  std::vector<Ban> bans;
  shared.for_each(kind_name<items::Ban>(), [&](const Item& item) {
    const std::string_view key = item.key;
    if (item.expires_at <= now || key.size() != 2 * kKeyDigits) return;
    bans.push_back(
        {number_in(key.substr(0, kKeyDigits)), number_in(key.substr(kKeyDigits)), item.expires_at});
  });
  return bans;
}

bool is_banned(const ItemTable& shared, std::uint64_t network, Serial now) {
  const std::string own = key_of(network);
  bool is_covered = false;
  shared.for_each(kind_name<items::Ban>(), [&](const Item& item) {
    const std::string_view key = item.key;
    is_covered |= now < item.expires_at && key.size() == 2 * kKeyDigits &&
                  key.substr(0, kKeyDigits) <= own && own <= key.substr(kKeyDigits);
  });
  return is_covered;
}

bool is_to_be_ended(const ItemTable& shared, MatchId match) {
  return has_ruling_on<items::End>(shared, match);
}

bool is_hidden(const ItemTable& shared, Id id) {
  return has_ruling_on<items::Hide>(shared, id);
}

bool is_hidden(const ItemTable& shared, MatchId match, Id event) {
  return is_hidden(shared, match) || (event != Id::kNone && is_hidden(shared, event));
}

}  // namespace ttt::server
