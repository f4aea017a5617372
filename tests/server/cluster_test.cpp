// Two nodes, with the bytes between them carried by hand.
#include "cluster/wire.hpp"
#include "model/rulings.hpp"
#include "server/rig.hpp"
#include "server/shared_memory_store.hpp"
#include "server/tally.hpp"
#include "shard/upload_job.hpp"

namespace ttt::server {
namespace {

class TwoNodes : public testing::Test {
 protected:
  struct Pipe {
    std::optional<FakeSocket> near;
    std::optional<FakeSocket> far;
  };

  void start(const std::string& second_secret = "secret") {
    for (std::uint16_t at = 0; at < 2; ++at) {
      nodes[at].settings.is_cluster = true;
      nodes[at].settings.shard_count = 1;
      Tally::add_to(nodes[at].settings);
      nodes[at].start();
      nodes[at].join_cluster({kIds[at], at == 0 ? "secret" : second_secret}, {});
      database.nodes.insert(kIds[at]);
    }
  }

  void introduce() {
    for (FakeServer& node : nodes) {
      node.shard(0).set_members({{kIds[0], {"a"}}, {kIds[1], {"b"}}});
    }
    settle();
  }

  void settle() {
    for (int round = 0; round < 20; ++round) {
      for (std::size_t at = 0; at < 2; ++at) take_turn(at);
      for (Pipe& pipe : pipes) {
        pipe.far->receive(pipe.near->take_output());
        pipe.near->receive(pipe.far->take_output());
      }
    }
  }

  void take_turn(std::size_t at) {
    Shard& shard = nodes[at].shard(0);
    shard.turn();
    SharedMemoryStore store(database, kIds[at]);
    nodes[at].post_to_store(shard.outbox());
    if (!is_store_stalled) {
      nodes[at].queue().begin_round();
      for (StoreMessage& read : nodes[at].queue().finish_round(store, shard.outbox()).reads)
        answer_from(store, read, shard.outbox());
    }
    for (const Member& other : std::exchange(shard.outbox().for_dialling(), {})) {
      Pipe& pipe = pipes.emplace_back();
      pipe.near.emplace(shard.links(), other.node);
      pipe.far.emplace(nodes[1 - at].shard(0).gateway(), Peer{}).tls_binding = far_binding;
    }
  }

  test::Inbox& ask(FakeSocket& client, std::string_view text) {
    if (!text.empty()) client.receive(test::frame(text));
    settle();
    inboxes[&client].receive(client.take_output());
    return inboxes[&client];
  }

  std::uint64_t linked() const {
    return nodes[0].counters().nodes_linked + nodes[1].counters().nodes_linked - 2;
  }

  static constexpr std::array kIds{NodeId{1}, NodeId{2}};
  MemoryDatabase database;
  std::array<FakeServer, 2> nodes{FakeServer(1), FakeServer(2)};
  std::list<Pipe> pipes;
  std::map<const FakeSocket*, test::Inbox> inboxes;
  std::string far_binding;
  bool is_store_stalled = false;
};

TEST_F(TwoNodes, DoNotLinkWithoutTheSecret) {
  start("guess");
  introduce();
  EXPECT_EQ(linked(), 0);
  for (const Pipe& pipe : pipes) EXPECT_TRUE(pipe.far->endpoint().is_closing());
}

TEST_F(TwoNodes, DoNotLinkThroughSomeoneWhoEndsTheTls) {
  far_binding = "another connection's";
  start();
  introduce();
  EXPECT_EQ(linked(), 0);
}

TEST_F(TwoNodes, ForgetAFollowerWhoseLinkDropsAsItArrives) {
  start();
  introduce();
  FakeSocket client(nodes[0].shard(0).gateway(), Peer{});
  ask(client, test::kHello);
  client.receive(test::frame("channel: 1 watch {}"));
  take_turn(0);
  for (Pipe& pipe : pipes) pipe.far->receive(pipe.near->take_output());
  pipes.clear();
  take_turn(1);
  EXPECT_TRUE(nodes[1].shard(0).lobby().is_empty());
}

TEST_F(TwoNodes, TakeNoRequestFromAStranger) {
  start();
  FakeSocket stranger(nodes[0].shard(0).gateway(), {});
  stranger.receive(test::frame("hello { version: 1 node: true }"));
  std::string request;
  append_frame(request,
               encode(Routed{SeatRequest{.kind = SeatRequest::Kind::kHost, .game = "classic"}}));
  stranger.receive(request);
  settle();
  EXPECT_TRUE(stranger.endpoint().is_closing());
  EXPECT_EQ(nodes[0].counters().live_matches, 0);
}

TEST_F(TwoNodes, MakeNoMatchFromARequestWhoseUploadStayedOnTheOtherNode) {
  for (FakeServer& node : nodes) {
    node.settings.takes_uploads = true;
    node.settings.limits.recent_matches = 0;
  }
  start();
  introduce();
  const auto errors_through = [&](FakeServer& node) {
    FakeSocket ann(node.shard(0).gateway(), Peer{});
    ask(ann, test::kHello);
    ask(ann, R"(upload { file: "mine.asm" piece: ".ORIG x3000\nHALT\n.END" })");
    ann.receive(
        test::frame(fmt::format("channel: 1 host {{ {} against: 'upload/mine' }}", as("ann"))));
    Outbox& outbox = node.shard(0).outbox();
    for (UploadJob& job : std::exchange(outbox.for_assembler(), {}))
      carry_out(std::move(job), node.settings, outbox);
    std::vector<v1::ErrorCode> errors = ask(ann, "").take_errors();
    ask(ann, "channel: 1 resign {}");
    inboxes.erase(&ann);
    return errors;
  };
  EXPECT_THAT(errors_through(nodes[0]), testing::IsEmpty());
  EXPECT_THAT(errors_through(nodes[1]), ElementsAre(v1::ERROR_CODE_BAD_REQUEST));
  EXPECT_EQ(database.rows.records().size(), 1);
}

// The match and ann are on the first node, and it is bob's turn.
class AcrossNodes : public TwoNodes {
 protected:
  void SetUp() override {
    start();
    ann.emplace(nodes[0].shard(0).gateway(), Peer{});
    bob.emplace(nodes[1].shard(0).gateway(), Peer{});
    ask(*ann, test::kHello);
    ask(*bob, test::kHello);
    const v1::Opened opened =
        ask(*ann, fmt::format("channel: 1 host {{ {} clock {{ initial_ms: 9000 }} }}", as("ann")))
            .view()
            .opened;
    introduce();
    ASSERT_EQ(linked(), 2);
    ask(*bob, fmt::format("channel: 1 join {{ {} invite: '{}' }}", as("bob"), opened.invite()));
    ask(*ann, "channel: 1 key { number: 1 key: 53 }");
    EXPECT_EQ(ask(*bob, "").view().display, classic_display("5"));
  }

  const v1::ServerFrame& answer_to_bob(std::string_view text) {
    return ask(*bob, text).frames.back();
  }

  std::optional<FakeSocket> ann;
  std::optional<FakeSocket> bob;
};

TEST_F(AcrossNodes, AnswersAndErrorsRepeatTheRequestsNumber) {
  EXPECT_EQ(answer_to_bob("channel: 1 request: 7 list_steps {}").step_list().total(), 2);
  EXPECT_EQ(ask(*bob, "").frames.back().request(), 7);
  EXPECT_THAT(test::text_of(answer_to_bob("channel: 1 request: 8 key { number: 1 key: 32 }")),
              testing::AllOf(HasSubstr("KEY_IGNORED"), testing::EndsWith("request: 8")));
}

TEST_F(AcrossNodes, ARequestThatThisNodeDoesNotKnowCrossesUnchanged) {
  const std::string unknown("\x08\x01\xEA\x05\x05later", 10);  // On channel 1, in field 93.
  bob->receive(std::string("\0\0\0\x0A", 4) + unknown);
  take_turn(1);
  EXPECT_TRUE(std::ranges::any_of(pipes, [&](const Pipe& pipe) {
    return pipe.near->endpoint().output().find(unknown) != std::string_view::npos;
  }));
  EXPECT_THAT(ask(*bob, "").take_errors(), ElementsAre(v1::ERROR_CODE_BAD_REQUEST));
}

TEST_F(AcrossNodes, ASharedItemIsOnEveryNodeByTheTimeThatItsWriterIsTold) {
  std::optional<bool> has_other_got_it;
  nodes[0].shard(0).write_shared({ruling_to_ban({8, 9})}, [&](bool is_stored) {
    has_other_got_it = is_stored && is_banned(*nodes[1].shard(0).shared(), 8, 0);
  });
  settle();  // No time passes, so no sweep falls due by itself.
  EXPECT_EQ(has_other_got_it, true);
}

TEST_F(AcrossNodes, AnActorIsWatchedAndAskedThroughEitherAndOutlivesItsOwn) {
  std::string watch;
  nodes[0].shard(0).actors().create(Tally::kKind, {}, [&](Id id) {
    watch = fmt::format("channel: 2 watch {{ match: '{}' }}", to_string(id));
  });
  settle();
  ask(*bob, watch);
  EXPECT_EQ(answer_to_bob("channel: 2 peek { where: 'add' }").step_list().total(), 1);
  EXPECT_EQ(ask(*bob, "").view(2).state.draws(), 1);

  pipes.clear();
  nodes[0].shard(0).suspend({});
  database.nodes.erase(kIds[0]);
  nodes[1].shard(0).set_members({{kIds[1], {"b"}}});
  settle();
  ask(*bob, watch);
  EXPECT_EQ(answer_to_bob("channel: 2 peek { where: 'add' }").step_list().total(), 2);
}

TEST_F(AcrossNodes, APlayerWhoWaitsOnAStalledStoreDoesNotForfeit) {
  ask(*bob, "channel: 1 key { number: 1 key: 49 }");
  ask(*bob, "channel: 1 leave {}");
  nodes[0].settings.limits.grace = 3s;
  ask(*ann, "channel: 1 key { number: 2 key: 122 }");
  is_store_stalled = true;
  ask(*bob, fmt::format("channel: 2 resume {{ token: '{:~<16}' }}", "bob"));
  for (int second = 0; second < 6; ++second) {
    nodes[0].set_time(nodes[0].now() + 1s);
    nodes[0].tick();
    settle();
  }
  is_store_stalled = false;
  EXPECT_EQ(ask(*bob, "").view(2).state.phase(), v1::PHASE_PLAYING);
}

TEST_F(AcrossNodes, APlayerWhoseNodeFailedIsChargedNoTime) {
  ask(*bob, "channel: 1 key { number: 1 key: 49 }");
  ask(*ann, "channel: 1 key { number: 2 key: 50 }");
  nodes[0].set_time(nodes[0].now() + 4s);
  pipes.clear();
  EXPECT_THAT(ask(*bob, "").take_errors(), ElementsAre(v1::ERROR_CODE_MATCH_MOVING));
  EXPECT_TRUE(ask(*ann, "").player(v1::SEAT_O).away());
  EXPECT_TRUE(ask(*ann, "").player(v1::SEAT_O).reconnecting());
  EXPECT_EQ(ask(*ann, "").player(v1::SEAT_O).clock_ms(), 9000);
  EXPECT_FALSE(ask(*ann, "").view().state.clock_running());
}

}  // namespace
}  // namespace ttt::server
