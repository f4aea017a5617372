#include "people/history.hpp"

#include <charconv>

#include "model/checks.hpp"
#include "model/record_items.hpp"
#include "model/rulings.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

constexpr std::uint32_t kMostInAPage = 100;
constexpr std::uint32_t kMostCounted = 1'000;

std::optional<items::Played> if_shown(const Item& item, const ItemTable& shared) {
  std::optional<items::Played> played = item.as<items::Played>();
  if (played && is_hidden(shared, item.parent, Id{played->event()})) return std::nullopt;
  return played;
}

v1::Seat seat_in(const items::Played& played) {
  return played.seat() == v1::SEAT_O ? v1::SEAT_O : v1::SEAT_X;
}

// `found` has one item more than the page, if there is a next page.
v1::MatchList page_of(std::span<const Item> found, std::size_t size, const ItemTable& shared) {
  v1::MatchList list;
  if (found.size() > size) {
    found = found.first(size);
    list.set_next_page_token(std::to_string(serial_of_played(found.back())));
  }
  for (const Item& item : found) {
    const std::optional<items::Played> played = if_shown(item, shared);
    v1::MatchSummary summary;
    if (!played || !summary.ParseFromString(played->summary())) continue;
    summary.set_own_seat(seat_in(*played));
    *list.add_matches() = std::move(summary);
  }
  return list;
}

void take_name_from(const items::Played& played, v1::Record& record) {
  v1::MatchSummary summary;
  if (!summary.ParseFromString(played.summary())) return;
  const bool is_x = seat_in(played) == v1::SEAT_X;
  record.set_name(is_x ? summary.x_name() : summary.o_name());
  record.set_tag(is_x ? summary.x_tag() : summary.o_tag());
}

void count(const items::Played& played, v1::Record& record) {
  const auto result = static_cast<v1::Result>(played.result());
  if (result == win_for(seat_in(played))) record.set_wins(record.wins() + 1);
  if (result == v1::RESULT_DRAW) record.set_draws(record.draws() + 1);
  if (result == win_for(opponent_of(seat_in(played)))) record.set_losses(record.losses() + 1);
}

// With a `present` match, this counts only the other matches against its opponent.
v1::Record record_of(const Person& person, std::span<const Item> found,
                     std::optional<MatchId> present, const ItemTable& shared) {
  v1::Record record;
  std::string rival;
  if (present) {
    const auto item = std::ranges::find(found, *present, &Item::parent);
    if (item != found.end()) rival = item->as<items::Played>().value_or(items::Played()).opponent();
    if (rival.empty()) return record;
  }
  for (const Item& item : found) {
    const std::optional<items::Played> played = if_shown(item, shared);
    if (!played) continue;
    if (record.tag().empty()) take_name_from(*played, record);
    const bool is_wanted = !present || (played->opponent() == rival && item.parent != *present);
    if (is_wanted && played->opponent() != bytes_of(person)) count(*played, record);
  }
  return record;
}

}  // namespace

std::variant<AskItems, Refusal> ask_for(const v1::ListMine& request, const ReplyTo& asker,
                                        SharedTable shared) {
  if (auto objection = objection_to_secret(request.me())) return *objection;
  Serial before = kForEver;
  if (const std::string_view token = request.page_token(); !token.empty()) {
    const auto [end, error] = std::from_chars(token.begin(), token.end(), before);
    if (error != std::errc() || end != token.end() || before <= 0)
      return bad_request("that page token did not come from a list");
  }
  const std::uint32_t size =
      request.page_size() == 0 ? kMostInAPage : std::min(request.page_size(), kMostInAPage);
  return AskItems{asker, matches_of(digest_of(request.me()), before, size + 1),
                  [size, shared = std::move(shared)](std::span<const Item> found) {
                    v1::ServerFrame frame;
                    *frame.mutable_match_list() = page_of(found, size, *shared);
                    return frame;
                  }};
}

std::variant<AskItems, Refusal> ask_for(const v1::ReadRecord& request, const ReplyTo& asker,
                                        SharedTable shared) {
  if (auto objection = objection_to_secret(request.me())) return *objection;
  const std::optional<MatchId> present = parse_match_id(request.match());
  if (!present && !request.match().empty()) return Refusal{v1::ERROR_CODE_UNKNOWN_MATCH};
  const Person person = digest_of(request.me());
  return AskItems{asker, matches_of(person, kForEver, kMostCounted),
                  [person, present, shared = std::move(shared)](std::span<const Item> found) {
                    v1::ServerFrame frame;
                    *frame.mutable_record() = record_of(person, found, present, *shared);
                    return frame;
                  }};
}

}  // namespace ttt::server
