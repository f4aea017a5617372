// Ceilings on the server's system calls and allocations a move. Counts need no quiet machine, so
// they can be tests where times cannot. `./dev bench against COMMIT` compares the times.
#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "cost/counted_server.hpp"
#include "support/socket.hpp"

namespace ttt::test {
namespace {

struct Configuration {
  const char* name;
  bool is_web_socket;
  bool has_store;
  double most_system_calls;
  double most_allocations;
};

// Each ceiling is about one above its usual count, which varies by about 0.5 between runs. The test
// prints the counts. Lower a ceiling when a change lowers its count.
constexpr auto kConfigurations = std::to_array<Configuration>({
    {"Tcp", false, false, 8.7, 20.5},
    {"WebSocket", true, false, 9.7, 26.4},
    {"TcpWithSqlite", false, true, 32.5, 49},
    {"WebSocketWithSqlite", true, true, 33.3, 55},
});

constexpr std::string_view kMoves = "142576";
constexpr int kMatches = 20;

class MoveCost : public testing::TestWithParam<Configuration> {
 protected:
  void connect(std::optional<Socket>& socket) const {
    if (GetParam().is_web_socket) {
      socket.emplace(server.http_address).become_web_socket(server.http_address);
    } else {
      socket.emplace(server.address);
    }
  }

  // The cost of each step of one match: hosting, joining, and then each move.
  std::vector<Cost> play_match(int number) {
    std::array<std::optional<Socket>, 2> players;
    for (auto& player : players) connect(player);
    server.take_cost();

    std::vector<Cost> steps;
    players[0]->open(fmt::format("host {{ {} }}", as(fmt::format("x{}", number))));
    steps.push_back(server.take_cost());
    players[1]->open(fmt::format("join {{ {} invite: '{}' }}", as(fmt::format("o{}", number)),
                                 players[0]->inbox.view().opened.invite()));
    steps.push_back(server.take_cost());
    for (std::size_t move = 0; move < kMoves.size(); ++move) {
      Socket& player = *players[move % 2];
      player.press(kMoves[move]);
      player.await([&] {
        return player.inbox.view().display == classic_display(kMoves.substr(0, move + 1));
      });
      steps.push_back(server.take_cost());
    }
    return steps;
  }

  CountedServer server{GetParam().has_store};
};

INSTANTIATE_TEST_SUITE_P(On, MoveCost, testing::ValuesIn(kConfigurations),
                         [](const auto& each) { return each.param.name; });

// A timer that fires during a step adds to its count, and more often on a busy machine. So each
// step counts as the least that it cost in any match.
TEST_P(MoveCost, StaysUnderItsCeilings) {
  std::vector<Cost> least = play_match(0);
  for (int number = 1; number < kMatches; ++number) {
    std::ranges::transform(least, play_match(number), least.begin(), [](Cost a, Cost b) {
      return Cost{std::min(a.system_calls, b.system_calls), std::min(a.allocations, b.allocations)};
    });
  }
  double system_calls = 0;
  double allocations = 0;
  for (const Cost& step : least) {
    system_calls += static_cast<double>(step.system_calls) / kMoves.size();
    allocations += static_cast<double>(step.allocations) / kMoves.size();
  }
  fmt::print("{:.2f} system calls and {:.2f} allocations a move\n", system_calls, allocations);
  EXPECT_LE(system_calls, GetParam().most_system_calls);
  EXPECT_LE(allocations, GetParam().most_allocations);

  // These show that the counters work.
  EXPECT_GE(system_calls, 3) << "a move is read once and sent to two players";
  EXPECT_GT(allocations, 0);
}

}  // namespace
}  // namespace ttt::test
