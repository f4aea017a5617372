#include "store/commit_queue.hpp"

#include <gtest/gtest.h>

#include "server/memory_store.hpp"
#include "server/records.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

class Commits : public testing::Test {
 protected:
  void post_key(Duration thinking) {
    const LoggedKey key{static_cast<std::uint32_t>(thinking.count()), '1'};
    queue.post(Save{.record = record(1), .key = key}, answers);
  }

  void commit() {
    queue.begin_round();
    queue.finish_round(store, answers);
  }

  Settings settings{.unix_microseconds = [] { return Serial{1}; },
                    .stopwatch = [] { return Time(); }};
  MemoryStore store;
  Outbox answers{1};
  CommitQueue queue{settings};
};

TEST_F(Commits, GatherOnlyJustAfterTheMoveOfSomeoneWhoThought) {
  post_key(3s);
  EXPECT_EQ(queue.patience(), 0ms) << "the first move waits for nothing";
  commit();
  post_key(3s);
  EXPECT_EQ(queue.patience(), 8ms);
  commit();
  queue.post(Save{.record = record(2)}, answers);
  EXPECT_EQ(queue.patience(), 8ms) << "a new match shares the moves' commit";
  commit();
  EXPECT_EQ(queue.patience(), 0ms) << "with no moves, each save would only be slowed";
}

TEST_F(Commits, KeepNobodyWaitingForMoreThanAHundredthOfTheirOwnThinking) {
  post_key(3s);
  commit();
  post_key(200ms);
  post_key(3s);
  EXPECT_EQ(queue.patience(), 2ms);
  post_key(0ms);
  EXPECT_EQ(queue.patience(), 0ms);
}

}  // namespace
}  // namespace ttt::server
