// Whether a search, or a list of one's own matches, slows as the store fills.
#include <array>
#include <random>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "games/catalogue.hpp"
#include "load/results.hpp"
#include "model/record_items.hpp"
#include "postgres/migrate.hpp"
#include "postgres/postgres_store.hpp"
#include "sqlite/sqlite_store.hpp"
#include "support/postgres.hpp"
#include "support/socket.hpp"

namespace ttt::bench {
namespace {

struct Sought {
  const char* what;
  const char* text;
};

constexpr std::array kSought{Sought{"a name in only the oldest match", "Marguerite"},
                             Sought{"a name in one match in 200", "regular"},
                             Sought{"a letter", "a"}};

// Three syllables and a number, so that few are alike and most share parts with many.
std::string some_name(std::mt19937_64& random) {
  std::string name;
  for (int count = 0; count < 3; ++count)
    name += {"bdfgklmnprstvz"[random() % 14], "aeiou"[random() % 5]};
  return name + std::to_string(random() % 100);
}

constexpr const char* kRegularsSecret = "the-regulars-secret";

void fill_store(server::Store& store, std::int64_t count, bool has_people) {
  constexpr std::size_t kBatch = 2'000;
  const server::GamePtr game = server::bundled_catalogue({}).at("classic");
  std::mt19937_64 random(1);
  std::vector<server::Save> saves;
  for (std::int64_t serial = 1; serial <= count; ++serial) {
    const std::string x = serial == 1         ? "marguerite"
                          : serial % 200 == 0 ? "Regular"
                                              : some_name(random);
    server::MatchRecord record{
        .id = server::match_id_from(random()),
        .serial = serial,
        .game = game,
        .players = {server::Player{x, {random()}}, server::Player{some_name(random), {random()}}},
        .outcome = server::Outcome{}};
    if (has_people)
      record.players.x->person =
          x == "Regular" ? server::digest_of(kRegularsSecret) : server::Person{random()};
    saves.push_back({.record = std::make_shared<server::MatchRecord>(record),
                     .items = server::items_following_from(record, {}, serial)});
    if (saves.size() < kBatch) continue;
    store.save(std::exchange(saves, {}), serial);
    store.index_some(kBatch);
  }
}

// In microseconds, as a client waits for it: a page of ten, however many requests that takes.
double us_to_find(test::Socket& client, const char* text) {
  constexpr int kSearches = 50;
  const auto start = std::chrono::steady_clock::now();
  for (int count = 0; count < kSearches; ++count) {
    int found = 0;
    std::string token;
    do {
      client.inbox.frames.clear();
      client.send(
          fmt::format("list {{ finished: true search: '{}' page_size: {} page_token: '{}' }}", text,
                      10 - found, token));
      client.await([&] { return !client.inbox.frames.empty(); });
      found += client.inbox.frames.back().match_list().matches_size();
      token = client.inbox.frames.back().match_list().next_page_token();
    } while (found < 10 && !token.empty());
    if (found == 0) throw std::runtime_error(fmt::format("the search for {} found nothing", text));
  }
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
             .count() /
         kSearches;
}

double us_to_list_own(test::Socket& client) {
  constexpr int kLists = 200;
  const auto start = std::chrono::steady_clock::now();
  for (int count = 0; count < kLists; ++count) {
    client.inbox.frames.clear();
    client.send(fmt::format("list_mine {{ me: '{}' page_size: 20 }}", kRegularsSecret));
    client.await([&] { return !client.inbox.frames.empty(); });
    if (client.inbox.frames.back().match_list().matches_size() != 20)
      throw std::runtime_error("the page is not full");
  }
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
             .count() /
         kLists;
}

// The time of each search, or with `has_people` the time of a page of one's own matches.
std::vector<double> us_among(std::int64_t matches, bool is_postgres, bool has_people = false) {
  const test::TemporaryDirectory directory;
  std::optional<test::Postgres> database;
  const std::string store = is_postgres ? database.emplace().url() : directory.path("s.db");
  if (is_postgres) {
    const server::postgres::Url url(store);
    server::migrate(url);
    server::Lease lease(url, Address{"bench"}, std::chrono::hours(1));
    fill_store(*open_postgres_store(lease, {}), matches, has_people);
    database->sql("VACUUM ANALYZE");
  } else {
    fill_store(*server::open_sqlite_store(store, {}), matches, has_people);
  }
  const Server server({.core = Core::kAny, .store_file = store});
  test::Socket client(server.address());
  client.send(test::kHello).await([&] { return !client.inbox.frames.empty(); });
  return medians([&] {
    if (has_people) return std::vector{us_to_list_own(client)};
    std::vector<double> times(kSought.size());
    std::ranges::transform(kSought, times.begin(),
                           [&](Sought each) { return us_to_find(client, each.text); });
    return times;
  });
}

}  // namespace

std::vector<Row> own_matches() {
  const double few = us_among(10'000, false, true).front();
  const double many = us_among(1'000'000, false, true).front();
  return {{"A page of your own matches, with 1,000,000 stored in SQLite against 10,000",
           fmt::format("{:.2f} x ({})", many / few, load::format_latency(many)), "2 x",
           many <= 2 * few}};
}

std::vector<Row> search() {
  std::vector<Row> rows;
  for (const bool is_postgres : {false, true}) {
    const std::vector<double> few = us_among(10'000, is_postgres);
    const std::vector<double> many = us_among(1'000'000, is_postgres);
    for (std::size_t at = 0; at < kSought.size(); ++at) {
      rows.push_back(
          {fmt::format("{}, 1,000,000 matches against 10,000: {}",
                       is_postgres ? "PostgreSQL" : "SQLite", kSought[at].what),
           fmt::format("{:.2f} x ({})", many[at] / few[at], load::format_latency(many[at])), "3 x",
           many[at] <= 3 * few[at]});
    }
  }
  return rows;
}

}  // namespace ttt::bench
