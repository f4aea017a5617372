// What an unrelated pair notices of one other address, of a crowd, and of the operator's own work.
#include <sys/socket.h>

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "bench/arena.hpp"
#include "bench/awkward.hpp"
#include "bench/flood.hpp"
#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "load/results.hpp"
#include "sqlite/sqlite.hpp"
#include "support/node.hpp"

namespace ttt::bench {
namespace {

using namespace std::chrono_literals;
using Watch = std::chrono::steady_clock;

constexpr std::uint32_t kLongSitting = 10'000;

// One thread serves everyone. Only the set-up is exempt from the limits.
Setup public_server(const std::string& store_file, const Words& more = {}) {
  Setup setup{.core = Core::kAny,
              .store_file = store_file,
              .flags = {"--exempt", "127.0.0.1", "--uploads"}};
  setup.flags.insert(setup.flags.end(), more.begin(), more.end());
  return setup;
}

// In microseconds. Moves are due at a fixed rate, and each is timed from when it was due.
double p99_of_a_pair(const Server& server, const std::function<void()>& halfway = {}) {
  constexpr std::size_t kMoves = 400;
  constexpr std::uint8_t kHost = 2;
  static int matches = 0;
  std::array players{test::Socket(server.address(), 0, kHost),
                     test::Socket(server.address(), 0, kHost)};
  players[0].open("host { " + test::as(fmt::format("x{}", ++matches)) + " }");
  players[1].open(fmt::format("join {{ {} invite: '{}' }}", test::as(fmt::format("o{}", matches)),
                              players[0].inbox.view().opened.invite()));
  std::vector<double> times;
  for (Watch::time_point due = Watch::now(); times.size() < kMoves; due += 10ms) {
    if (halfway && times.size() == kMoves / 6) halfway();
    std::this_thread::sleep_until(due);
    players[0].press('z');  // It is committed, played and shown to both, and the game goes on.
    times.push_back(std::chrono::duration<double, std::micro>(Watch::now() - due).count());
  }
  players[0].send("channel: 1 resign {}");
  std::ranges::sort(times);
  return times[kMoves * 99 / 100];
}

std::string sit_for_long(test::Socket& player) {
  player.open("host { " + test::as("long") + " game: 'solo' }");
  for (std::uint32_t count = 0; count < kLongSitting; ++count)
    player.press('e').inbox.frames.clear();
  return player.inbox.view().opened.match();
}

// Gives the flooder 1,000 matches and an event of 4,000 entrants, whose ID it returns.
std::string make_a_busy_person(const Server& server) {
  const std::string me = fmt::format("me: '{}'", Flood::kSecret);
  test::Socket person(server.address());
  person.send(test::kHello).next_frame();
  person.send("create_event { " + me + " token: 'a token for the event' arena_ms: 1000 }");
  std::string event = person.next_frame().event().event();
  for (int count = 0; count < 1'000; ++count) {
    person.send(fmt::format("channel: 2 host {{ {} {} game: 'solo' }}",
                            test::as(fmt::format("b{}", count)), me));
    while (!person.next_frame().has_update()) continue;
  }
  person.open("watch { match: '" + event + "' }");
  for (int count = 0; count < 4'000; ++count) {
    person.send(fmt::format(
        "channel: 1 attend {{ me: 'entrant-{0:08}' name: '{0:032}' wish: WISH_ENTER }}", count));
    while (!person.next_frame().has_place()) continue;
  }
  return event;
}

struct Worst {
  void add(const std::string& what, double us) {
    fmt::print(stderr, "  {}: {}\n", what, load::format_latency(us));
    if (us > p99) *this = {what, us};
  }

  std::string name;
  double p99 = 0;
};

Worst beside_floods(const std::string& store_file, const std::string& long_match,
                    const std::string& event, bool is_web_socket) {
  Worst worst;
  const auto* kinds = v1::ClientFrame::descriptor()->FindOneofByName("body");
  for (int at = 0; at < kinds->field_count(); ++at) {
    const test::TemporaryDirectory directory;
    std::filesystem::copy_file(store_file, directory.path("s.db"));
    const Server server(public_server(directory.path("s.db")));
    const Flood flood({kinds->field(at), is_web_socket ? server.http_address() : server.address(),
                       is_web_socket, long_match, kLongSitting, event});
    worst.add(std::string(kinds->field(at)->name()), p99_of_a_pair(server));
  }
  return worst;
}

// One address keeps twenty matches of the program running, as fast as it is allowed to.
Worst beside_awkward_programs() {
  Worst worst;
  for (const Awkward& program : awkward_programs()) {
    const test::TemporaryDirectory directory;
    const Server server(public_server(directory.path("s.db")));
    std::vector<std::jthread> visitors(20);
    for (std::jthread& each : visitors) {
      each = std::jthread([&](const std::stop_token& stop) {
        test::Socket client(server.address(), 0, 3);
        client.send(test::kHello).next_frame();
        while (!stop.stop_requested() && play_to_its_limit(client, program)) continue;
      });
    }
    worst.add(program.name, p99_of_a_pair(server));
    for (std::jthread& each : visitors) each.request_stop();
  }
  return worst;
}

test::Process::Command at_idle_priority(test::Process::Command command) {
  command.words.insert(command.words.begin(), {"chrt", "--idle", "0"});
  return command;
}

// They watch one sitting, which is played at about a hundred keys a second.
double beside_spectators(const std::string& store_file) {
  const Server server(public_server(store_file));
  test::Socket player(server.address());
  const std::string match =
      player.open("host { " + test::as("star") + " game: 'solo' }").inbox.view().opened.match();
  std::list<test::Socket> crowd;
  for (int count = 0; count < 5000; ++count)
    crowd.emplace_back(server.address()).open("watch { match: '" + match + "' }");
  const std::jthread playing([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(10ms)) player.press('e');
  });
  return p99_of_a_pair(server);
}

double beside_a_moving_crowd(const std::string& store_file) {
  const Server server(public_server(store_file));
  const test::Process crowd(at_idle_priority(
      server.load({"--matches", "1", "--spectators", "5000", "--duration", "60"})));
  test::await_true(
      [&] { return test::read_metric(server.http_address(), "ttt_moves_total") > 10; });
  return p99_of_a_pair(server);
}

void start_waiting(test::Socket& crowd, int players) {
  crowd.send(test::kHello);
  for (int count = 1; count <= players; ++count) {
    crowd.send(fmt::format("channel: {0} play {{ {1} clock {{ initial_ms: {0} }} }}", count,
                           test::as(fmt::format("w{}", count))));
    if (count % 100 == 0) crowd.await([&] { return crowd.inbox.view(count).updates > 0; });
  }
}

double beside_searches(const std::string& store_file) {
  const Server server(public_server(store_file, {"--heartbeat", "1m"}));
  test::Socket crowd(server.address());
  start_waiting(crowd, 100'000);
  const Flood flood({v1::ClientFrame::descriptor()->FindFieldByName("list"), server.address()});
  return p99_of_a_pair(server);
}

double beside_a_mass_drop(const std::string& store_file) {
  const Server server(public_server(store_file, {"--grace", "1s"}));
  test::Socket crowd(server.address());
  start_waiting(crowd, 50'000);
  // The socket's own memory is freed afterwards, so that only the server's work is timed.
  return p99_of_a_pair(server, [&] { shutdown(crowd.descriptor(), SHUT_RDWR); });
}

// Copies of a real match, as old as can be.
void add_a_million_matches(const std::string& store_file) {
  server::sqlite::Database(store_file, SQLITE_OPEN_READWRITE).execute(R"(
    PRAGMA cache_size = -200000;
    CREATE TEMP TABLE model AS SELECT * FROM matches WHERE ended_at IS NOT NULL LIMIT 1;
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
    INSERT INTO matches SELECT i, abs(random()) / 8, game, 0, i, record FROM n, model;
    INSERT INTO keys SELECT matches.serial, position, key, thinking_ms FROM matches CROSS JOIN keys
      WHERE matches.serial <= 1000000 AND keys.serial = (SELECT serial FROM model);
    PRAGMA wal_checkpoint(TRUNCATE))");
}

double beside_a_backup(const std::string& store_file) {
  const Server server(public_server(store_file));
  std::optional<test::Process> backup;
  const double p99 = p99_of_a_pair(server, [&] {
    backup.emplace(on_core(Core::kAny, {program("ttt-server"), "--store", store_file, "--backup",
                                        store_file + ".copy"}));
  });
  output_of(*backup);
  return p99;
}

// One address keeps as many matches as it may. It moves at once, so `hard` always has work.
double beside_matches_against_hard(const std::string& store_file) {
  constexpr int kConnections = 4;
  constexpr int kMatchesOnEach = 250;
  const Server server(public_server(store_file));
  std::list<test::Socket> crowd;
  for (int count = 0; count < kConnections; ++count) {
    test::Socket& client = crowd.emplace_back(server.address(), 0, 3).send(test::kHello);
    for (int channel = 1; channel <= kMatchesOnEach; ++channel) {
      client.send(
          fmt::format("channel: {} host {{ {} game: 'ultimate' against: 'hard' bot: true }}",
                      channel, test::as(fmt::format("{} {}", count, channel))));
      client.await([&] { return client.inbox.view(channel).updates > 0; });
      client.send(fmt::format("channel: {} key {{ number: 1 key: 53 }}", channel));
      client.await([&] { return client.inbox.view(channel).state.players(0).next_key() == 2; });
    }
  }
  for (test::Socket& client : crowd) {
    for (int channel = 1; channel <= kMatchesOnEach; ++channel)
      client.send(fmt::format("channel: {} key {{ number: 2 key: 53 }}", channel));
  }
  return p99_of_a_pair(server);
}

// The crowd are browsers, and the standings change about a hundred times a second.
double beside_standings(const std::string& store_file) {
  const Server server(public_server(store_file));
  const Arena arena(server.address(), 200, 100ms);
  std::list<test::Socket> crowd;
  for (int count = 0; count < 2'000; ++count) {
    test::Socket& browser = crowd.emplace_back(server.http_address());
    browser.become_web_socket(server.http_address());
    browser.open("watch { match: '" + arena.event() + "' }");
  }
  return p99_of_a_pair(server);
}

double quiet_p99(const std::string& store_file) {
  return medians([&] { return std::vector{p99_of_a_pair(Server(public_server(store_file)))}; })
      .front();
}

Row fairness_row(const std::string& what, double p99, double quiet) {
  return {what, fmt::format("{:.1f} x ({})", p99 / quiet, load::format_latency(p99)),
          "5 x or 20 ms", p99 <= std::max(5 * quiet, 20'000.0)};
}

}  // namespace

std::vector<Row> fairness_beside_players() {
  const test::TemporaryDirectory directory;
  const double quiet = quiet_p99(directory.path("s.db"));
  return {fairness_row("An unrelated pair's p99 beside one address's 1,000 matches against `hard`",
                       beside_matches_against_hard(directory.path("s.db")), quiet)};
}

std::vector<Row> fairness_beside_standings() {
  const test::TemporaryDirectory directory;
  const double quiet = quiet_p99(directory.path("s.db"));
  return {fairness_row("An unrelated pair's p99 while 2,000 watch an arena's standings",
                       beside_standings(directory.path("s.db")), quiet)};
}

std::vector<Row> fairness() {
  const test::TemporaryDirectory directory;
  const std::string store_file = directory.path("s.db");
  std::string long_match;
  std::string event;
  {
    const Server server(public_server(store_file));
    server.run_load({"--matches", "200", "--hold", "0"});
    event = make_a_busy_person(server);
    test::Socket player(server.address());
    long_match = sit_for_long(player);
  }
  server::sqlite::Database(store_file, SQLITE_OPEN_READWRITE)
      .execute("PRAGMA wal_checkpoint(TRUNCATE)");
  const double quiet = quiet_p99(store_file);
  std::vector<Row> rows{
      {"An unrelated pair's p99, with SQLite, when it is quiet", load::format_latency(quiet)}};
  const auto add = [&](const std::string& what, double p99) {
    rows.push_back(fairness_row(what, p99, quiet));
  };
  for (const bool is_web_socket : {false, true}) {
    const Worst worst = beside_floods(store_file, long_match, event, is_web_socket);
    add(fmt::format("Beside the worst flood on {}, of `{}`", is_web_socket ? "WebSocket" : "TCP",
                    worst.name),
        worst.p99);
  }
  const Worst awkward = beside_awkward_programs();
  add("Beside the worst awkward program: " + awkward.name, awkward.p99);
  add("Beside 5,000 spectators", beside_spectators(store_file));
  add("The same when they all change match at once, game after game",
      beside_a_moving_crowd(store_file));
  add("Beside a flood of searches, with 100,000 live matches",
      beside_searches(directory.path("live.db")));
  add("While 50,000 waiting players drop and expire",
      beside_a_mass_drop(directory.path("drop.db")));
  add_a_million_matches(store_file);
  add("During a backup of 1,000,000 matches", beside_a_backup(store_file));
  add("While `--retention` removes them",
      p99_of_a_pair(Server(public_server(store_file, {"--retention", "1d"}))));
  std::ranges::move(prices(), std::back_inserter(rows));
  return rows;
}

std::vector<Row> inspect() {
  const Server server;
  test::Socket player(server.address());
  sit_for_long(player);
  const auto us_before = [&](std::uint32_t last) {
    constexpr std::uint32_t kSteps = 50;
    const double before = server.cpu_seconds();
    for (std::uint32_t step = last; step > last - kSteps; --step) {
      player.inbox.frames.clear();
      player.send(fmt::format("channel: 1 inspect {{ step: {} }}", step));
      player.await(
          [&] { return std::ranges::any_of(player.inbox.frames, &v1::ServerFrame::has_trace); });
    }
    return (server.cpu_seconds() - before) * 1e6 / kSteps;
  };
  const auto m = medians([&]() -> std::vector<double> {
    const double late = us_before(kLongSitting);
    return {late / us_before(100), late};
  });
  return {{"CPU for `Inspect` at key 10,000 against key 100",
           fmt::format("{:.2f} x ({})", m[0], load::format_latency(m[1])), "2 x", m[0] <= 2}};
}

}  // namespace ttt::bench
