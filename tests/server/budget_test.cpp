// One address cannot pass its bounds of memory and work, whatever it does.
#include <random>

#include "lobby/followers.hpp"
#include "server/rig.hpp"

namespace ttt::server {
namespace {

constexpr Peer kVisitor{.network = 1};

// Each wants a key for ever, and prompts the other seat.
constexpr std::array kAwkwardPrograms{
    // Changes three quarters of memory as it starts.
    R"(      LD R1, FROM
             LD R2, COUNT
       FILL  STR R2, R1, #0
             ADD R1, R1, #1
             ADD R2, R2, #-1
             BRnp FILL
       WAIT  GETC
             BR WAIT
       FROM  .FILL x3100
       COUNT .FILL xC000)",
    // Runs two million instructions as it starts, and again for each key.
    R"(NEXT  LD R1, MANY
       OUTER LD R2, MANY
       INNER ADD R2, R2, #-1
             BRp INNER
             ADD R1, R1, #-1
             BRp OUTER
             GETC
             BR NEXT
       MANY  .FILL #1000)",
    // Prints nearly all that a step may.
    R"(NEXT  LD R1, MANY
       MORE  STI R1, SCREEN
             ADD R1, R1, #-1
             BRp MORE
             GETC
             BR NEXT
       MANY  .FILL #30000
       SCREEN .FILL xF3FF)"};

class Budget : public Rig {
 protected:
  Budget() {
    server.settings.shard_count = 1;
    server.settings.takes_uploads = true;
    limits.idle_time = 24h;
  }

  Client& host_upload(const char* program, const std::string& name, Peer peer = kVisitor) {
    v1::ClientFrame piece;
    piece.mutable_upload()->set_file("a.asm");
    piece.mutable_upload()->set_piece(fmt::format(".ORIG x3000\n{}\n.END\n", program));
    return connect(peer)
        .send(test::text_of(piece))
        .ask(fmt::format("host {{ {} game: 'upload/a' }}", as(name)));
  }

  // Lets time go by, in steps as short as the server's own.
  void run_for(Duration time) {
    for (; time > 0s; time -= 50ms) {
      pass(50ms);
      finish_slices();
    }
  }
};

class RandomVisitor : public Budget, public testing::WithParamInterface<int> {
 protected:
  struct Table {
    std::string name;
    std::string match;
    Client* x;
    Client* o = nullptr;
  };

  void do_something() {
    const std::size_t kind = random() % 12;
    if (tables.empty() || kind == 0) {
      const std::string name = std::to_string(tables.size());
      return tables.push_back({name, "", &host_upload(kAwkwardPrograms[random() % 3], name)});
    }
    Table& table = tables[random() % tables.size()];
    if (table.x->is_closed() || table.x->socket->endpoint().is_waiting()) return;
    if (table.match.empty()) table.match = table.x->match();
    if (table.match.empty()) return;
    if (table.o == nullptr) {
      table.o = &connect(kVisitor).ask(fmt::format(
          "join {{ {} invite: '{}' }}", as(table.name + "-o"), table.x->view().opened.invite()));
    } else if (kind < 4) {
      rematch(table);
    } else if (kind == 4) {
      Client& viewer = connect(kVisitor).ask(fmt::format("watch {{ match: '{}' }}", table.match));
      if (random() % 2 == 0) viewer.hang_up();
    } else {
      press_everywhere();
    }
  }

  // The old match's channels stay open, which keeps it in memory.
  void rematch(Table& table) {
    const std::string next = table.x->view().state.rematch();
    if (next.empty()) {
      table.x->ask("resign {}").ask("rematch {}");
      table.o->ask("rematch {}");
      return;
    }
    ++rematches;
    table.match = next;
    for (const auto& [client, name] :
         {std::pair{&table.x, table.name}, {&table.o, table.name + "-o"}}) {
      *client = &connect(kVisitor).ask(
          fmt::format("resume {{ token: '{:~<16}' match: '{}' }}", name, next));
    }
  }

  // The disk stalls, so that all of the keys are checked before any has run.
  void press_everywhere() {
    server.disk = Disk::kStalls;
    for (const Table& table : tables) {
      for (Client* each : {table.x, table.o}) {
        if (each != nullptr && each->view().state.turn() != v1::SEAT_UNSPECIFIED &&
            each->view().state.turn() == each->view().opened.seat()) {
          each->press('k');
        }
      }
    }
    server.disk = Disk::kWorks;
  }

  std::mt19937 random{static_cast<std::uint32_t>(GetParam())};
  std::vector<Table> tables;
  int rematches = 0;
};

INSTANTIATE_TEST_SUITE_P(Seeds, RandomVisitor, testing::Range(0, 3));

TEST_P(RandomVisitor, NeverPassesItsBoundsOfMemoryAndInstructions) {
  limits.mib_per_address = 4;
  limits.work_per_address = 20ms;
  constexpr std::size_t kOneMatch = 3 << 20;  // None of these grows larger in this time.
  const Time start = server.now();
  std::size_t most_bytes = 0;
  for (int round = 0; round < 300; ++round) {
    do_something();
    run_for(100ms);
    const Counters now = server.counters();
    most_bytes = std::max(most_bytes, now.match_bytes);
    ASSERT_LE(now.match_bytes, (limits.mib_per_address << 20) + kOneMatch);
    // A second of credit, and then the budget. One slice may begin just before that runs out.
    const double seconds = std::chrono::duration<double>(server.now() - start).count();
    ASSERT_LE(price::of(now.guest_instructions, price::kInstruction),
              (1 + seconds) * limits.work_per_address + 1ms);
  }
  EXPECT_GT(most_bytes, limits.mib_per_address << 20) << "it must have come up against the limit";
  EXPECT_GT(rematches, 0);
}

TEST_F(Budget, ARefusedKeyLeavesTheMatchWithItsPayer) {
  limits.mib_per_address = 1;
  constexpr Peer kFriend{.network = 2};
  int names = 0;
  // Returns how many more matches there was room for.
  const auto fill_up = [&](Peer peer) {
    for (int count = 0;; ++count) {
      Client& client = host_upload(kAwkwardPrograms[0], std::to_string(++names), peer);
      finish_slices();
      if (!client.take_errors().empty()) return count;
    }
  };
  const int hosts = fill_up(kVisitor);
  ASSERT_GT(hosts, 0);
  fill_up(kFriend);
  for (int host = 0; host < hosts; ++host) {
    const std::string name = std::to_string(host + 1);
    Client& moved = connect(kFriend).ask(fmt::format("resume {{ token: '{:~<16}' }}", name));
    connect(kFriend).ask(
        fmt::format("join {{ {} invite: '{}' }}", as(name + "-o"), moved.view().opened.invite()));
    moved.press('k');
    EXPECT_THAT(moved.take_errors(), ElementsAre(v1::ERROR_CODE_OVER_BUDGET));
  }
  EXPECT_EQ(fill_up(kVisitor), 0);
}

TEST_F(Budget, LargeMatchesLeaveRoomForOrdinaryOnes) {
  Time now;
  Counters counters;
  Ledger ledger(limits, now, counters, 8);
  const auto payer = payer_of(kVisitor);
  ledger.change_holding(payer, {}, {.bytes = 500 << 20, .is_ordinary = false});
  EXPECT_FALSE(ledger.has_memory(payer, {}, false));
  EXPECT_TRUE(ledger.has_memory(payer, {}, true));
  ledger.change_holding(payer, {}, {.bytes = 24 << 20, .is_ordinary = true});
  EXPECT_FALSE(ledger.has_memory(payer, {}, true));
}

TEST_F(Budget, OneAddressHasOnlyAShareOfThePlacesToWaitForAMatch) {
  Followers followers;
  ReplyTo follower{.payer = payer_of(kVisitor)};
  while (followers.add(follower)) ++follower.opening;
  EXPECT_EQ(follower.opening, Followers::kMost / 4);
  ReplyTo other = follower;
  other.payer = payer_of({.network = 2});
  EXPECT_TRUE(followers.add(other));
  followers.take_one();
  ++follower.opening;
  EXPECT_TRUE(followers.add(follower));
}

TEST_F(Budget, ARematchIsChargedForItsStart) {
  add_game("slow", kAwkwardPrograms[1]);
  Client& ann = connect(kVisitor).ask("host { " + as("ann") + " game: 'slow' }");
  finish_slices();
  Client& bob = connect(kVisitor).ask("join { " + as("bob") + " invite: '" +
                                      ann.view().opened.invite() + "' }");
  const std::uint64_t before = server.counters().nanoseconds_charged;
  ann.ask("resign {}").ask("rematch {}");
  bob.ask("rematch {}");
  finish_slices();
  EXPECT_GT(Cost(server.counters().nanoseconds_charged - before),
            price::of(2'000'000, price::kInstruction));
}

TEST_F(Budget, AReplayIsSlowedWithItsPayerAndEndsWithItsAsker) {
  add_game("slow", kAwkwardPrograms[1], "seats { name: 'X' }");
  Client& ann = host("ann", "game: 'slow'");
  for (int keys = 0; keys < 20; ++keys) {
    finish_slices();
    ann.press('k');
  }
  finish_slices();
  ann.ask("resign {}");
  limits.work_per_address = 10ms;
  crash();

  Client& viewer = connect(kVisitor).ask(fmt::format("watch {{ match: '{}' }}", ann.match()));
  finish_slices();
  EXPECT_LT(server.counters().guest_instructions, 5'100'000) << "a second of its budget";
  viewer.hang_up();
  run_for(10s);
  EXPECT_LT(server.counters().guest_instructions, 9'000'000) << "of 42 million";

  connect(kVisitor).ask(fmt::format("watch {{ match: '{}' }}", ann.match()));
  finish_slices();
  Client& other = watch(ann.match());
  finish_slices();
  EXPECT_EQ(other.result(), "none (quit)") << "nobody waits on another's budget";
}

TEST_F(Budget, OneAddressHasOnlyAShareOfTheSpectators) {
  limits.spectators = 8;
  const std::string request = fmt::format("watch {{ match: '{}' }}", host("ann").match());
  Client& first = connect(kVisitor).ask(request);
  EXPECT_THAT(connect(kVisitor).ask(request).take_errors(), IsEmpty());
  EXPECT_THAT(connect(kVisitor).ask(request).take_errors(),
              ElementsAre(v1::ERROR_CODE_TOO_MANY_SPECTATORS));
  EXPECT_THAT(connect({.network = 2}).ask(request).take_errors(), IsEmpty());
  first.hang_up();
  EXPECT_THAT(connect(kVisitor).ask(request).take_errors(), IsEmpty());
}

}  // namespace
}  // namespace ttt::server
