// Records for the tests of the stores.
#pragma once

#include <algorithm>

#include "games/catalogue.hpp"
#include "store/store.hpp"

namespace ttt::server {

inline const Catalogue& games() {
  static const Catalogue catalogue = bundled_catalogue({});
  return catalogue;
}

inline RecordPtr record(Serial serial, std::optional<Outcome> outcome = std::nullopt,
                        bool is_listed = true) {
  return std::make_shared<MatchRecord>(
      MatchRecord{.id = MatchId{static_cast<std::uint64_t>(serial) << 50},
                  .serial = serial,
                  .game = games().at("classic"),
                  .clock = {60'000, 2'000},
                  .invite = static_cast<Invite>(serial),
                  .is_listed = is_listed,
                  .was_host_away = true,
                  .seed = 0xFEED,
                  .format = kNewestFormat,
                  .players = {Player{"ann'; --", {1, 2}, 3}, Player{"", {4, 5}}},
                  .rematch_of = MatchId{6},
                  .readers = {Id{8}, Id{UINT64_MAX}},
                  .earlier_draws = 7,
                  .final_key_count = outcome ? 1U : 0U,
                  .outcome = std::move(outcome)});
}

inline RecordPtr changed(const RecordPtr& original, const std::function<void(MatchRecord&)>& edit) {
  auto copy = std::make_shared<MatchRecord>(*original);
  edit(*copy);
  return copy;
}

inline std::vector<MatchId> save_one(Store& store, const RecordPtr& one) {
  return store.save(std::vector<Save>{{one}}, 100);
}

inline void save_items(Store& store, std::vector<Item> items) {
  store.save(std::vector<Save>{{.items = std::move(items)}}, 100);
}

inline auto fields(const MatchRecord& of) {
  return std::tie(of.id, of.serial, of.game, of.clock, of.invite, of.is_listed, of.was_host_away,
                  of.seed, of.format, of.players.x, of.players.o, of.rematch_of, of.readers,
                  of.earlier_draws, of.final_key_count, of.outcome);
}

inline std::vector<Report> newest(Store& store, bool finished, Serial before, std::uint32_t count) {
  PageMaker page({.finished = finished, .size = count, .before = {.serial = before}});
  store.list(page);
  return page.matches();
}

inline std::vector<Serial> serials(const std::vector<Report>& matches) {
  std::vector<Serial> result(matches.size());
  std::ranges::transform(matches, result.begin(),
                         [](const Report& each) { return each.record->serial; });
  return result;
}

inline std::vector<Serial> serials(const std::vector<RecordPtr>& records) {
  std::vector<Serial> result(records.size());
  std::ranges::transform(records, result.begin(), &MatchRecord::serial);
  return result;
}

}  // namespace ttt::server
