#include <sys/resource.h>

#include <filesystem>
#include <map>
#include <random>

#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"
#include "support/scale.hpp"
#include "ttt/client/connection.hpp"

namespace ttt::test {
namespace {

using client::ChannelId;

// Holds both seats of one match after another, as fast as it can.
class Pair final : public client::ConnectionObserver {
 public:
  Pair(boost::asio::io_context& io, const client::Dialer& dialer, std::mt19937& random,
       std::map<std::string, std::string>& shown)
      : connection_(io, dialer, *this), random_(random), shown_(shown) {
    host();
  }

  std::size_t moves = 0;

 private:
  void host() {
    keys_.clear();
    displays_.clear();
    v1::ClientFrame request;
    request.mutable_host()->set_token(client::make_token());
    connection_.session().open(request);
  }

  void on_opened(ChannelId /*channel*/, const v1::Opened& opened) override {
    if (opened.invite().empty()) return;
    match_ = opened.match();
    v1::ClientFrame request;
    request.mutable_join()->set_token(client::make_token());
    request.mutable_join()->set_invite(opened.invite());
    connection_.session().open(request);
  }

  void on_update(ChannelId channel, std::string_view display, const v1::State* state) override {
    const std::string& seen = displays_[channel] += display;
    ASSERT_THAT(classic_display(keys_), StartsWith(seen));
    if (seen.size() > shown_[match_].size()) shown_[match_] = seen;
    if (state != nullptr && state->has_outcome()) {
      ASSERT_EQ(state->outcome().reason(), v1::REASON_PLAYED);
      for (const auto& [each, its_display] : displays_) connection_.session().leave(each);
      if (displays_.size() == 1) connection_.session().leave(channel + 1);
      return host();
    }
    if (!connection_.session().can_press(channel)) return;
    keys_ += static_cast<char>('1' + random_() % 9);
    connection_.session().press(channel, keys_.back());
    ++moves;
  }

  void on_refused(ChannelId /*channel*/, const v1::Error& error) override {
    FAIL() << error.message();
  }
  void on_failed(const client::Hangup& why) override { FAIL() << why.reason; }

  client::Connection connection_;
  std::mt19937& random_;
  std::map<std::string, std::string>& shown_;
  std::string match_;
  std::string keys_;
  std::map<ChannelId, std::string> displays_;
};

using Crashes = Programs;

TEST_F(Crashes, KillsUnderPlayLoseNoShownMove) {
  start_server({"--log-level", "off"});
  std::mt19937 random(2001);
  std::map<std::string, std::string> shown;
  boost::asio::io_context io;
  const client::Dialer dialer(address);
  std::list<Pair> pairs;
  for (int count = 0; count < 8; ++count) pairs.emplace_back(io, dialer, random, shown);
  const auto play_on = [&] {
    for (Pair& pair : pairs) pair.moves = 0;
    await_true([&] {
      io.run_one_for(std::chrono::seconds(1));
      return HasFailure() || std::ranges::count(pairs, 0, &Pair::moves) == 0;
    });
    for (auto events = random() % 200; events > 0; --events) io.run_one();
  };

  const std::uint64_t kills = from_environment("TTT_KILLS", 15);
  for (std::uint64_t kill = 0; kill < kills && !HasFailure(); ++kill) {
    play_on();
    start_server({"--log-level", "off"});  // Kills the last one first.
  }

  Socket auditor(address);
  auditor.send(kHello);
  std::uint32_t channel = 0;
  for (const auto& [match, display] : shown) {
    auditor.send(fmt::format("channel: {} watch {{ match: '{}' }}", ++channel, match));
    auditor.await(
        [&] { return auditor.inbox.view(channel).state.phase() != v1::PHASE_UNSPECIFIED; });
    ASSERT_THAT(auditor.inbox.view(channel).display, StartsWith(display));
  }
  fmt::print("{} kills, {} matches checked\n", kills, shown.size());
}

TEST_F(Crashes, OnAFullDiskMovesAreRefusedAndPlayGoesOnAfterwards) {
  start_server();
  Process& host = start({"ttt", "host"}).type("1");
  Process& guest = pipe("456", {"ttt", "join", host.await_err_line("invite: ")});
  host.await_out(classic_display("14"));

  // No file may grow, which needs no privileges and fails a write as a full disk does.
  rlimit limit{.rlim_cur = std::filesystem::file_size(directory.path("state/ttt/server.db-wal")),
               .rlim_max = RLIM_INFINITY};
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  host.type("27").await_err_line("cannot use its storage");
  EXPECT_THAT(http_get(http_address, "/readyz"), StartsWith("HTTP/1.1 503"));
  EXPECT_EQ(output_of({"ttt", "replay", host.await_err_line("match: ")}), classic_display("14"));

  limit.rlim_cur = RLIM_INFINITY;
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  EXPECT_EQ(guest.await_exit(), 0);
  EXPECT_EQ(guest.out, classic_display("142576"));
  EXPECT_THAT(http_get(http_address, "/readyz"), StartsWith("HTTP/1.1 200"));
}

TEST_F(Crashes, ABanOnAFullDiskHoldsAtOnceAndIsStoredLater) {
  const Words flags{"--admin", directory.path("admin")};
  start_server(flags);
  const auto is_banned = [&] {
    return Socket(address, 0, 9).send(kHello).next_frame().error().code() == v1::ERROR_CODE_BANNED;
  };
  const std::string log = directory.path("state/ttt/server.db-wal");
  rlimit limit{.rlim_cur = std::filesystem::file_size(log), .rlim_max = RLIM_INFINITY};
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  EXPECT_THAT(output_of({"ttt", "admin", "--socket", flags[1], "ban", "127.0.0.9"}),
              HasSubstr("is not yet stored"));
  EXPECT_TRUE(is_banned());

  limit.rlim_cur = RLIM_INFINITY;
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  const std::string key_of_ban = "ffff7f000009";
  await_true([&] { return lc2::read_file(log).find(key_of_ban) != std::string::npos; });
  EXPECT_EQ(stop_server(SIGTERM), 0);
  start_server(flags);
  EXPECT_TRUE(is_banned());
}

TEST_F(Crashes, AServerThatRunsOutOfMemorySaysSo) {
  // Otherwise mimalloc 3 takes a gigabyte at the start, which a later limit does not reach.
  environment.emplace_back("MIMALLOC_ARENA_RESERVE=0");
  start_server({"--store", "none"});
  if (lc2::read_file(fmt::format("/proc/{}/maps", server->pid())).find("san.so") !=
      std::string::npos) {
    GTEST_SKIP() << "a sanitizer has an allocator of its own";
  }
  play_a_game();  // So that its threads have started.
  const rlimit no_more{.rlim_cur = 1, .rlim_max = RLIM_INFINITY};
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_DATA, &no_more, nullptr), 0);
  start({"ttt-load", "--matches", "2000", "--duration", "30"});
  server->await_err_line("it has run out of memory");
  EXPECT_EQ(std::exchange(server, nullptr)->await_exit(), 1);
}

TEST_F(Crashes, ADeletedStoreOrLogStopsPlayAndLosesNothingShown) {
  for (const std::string ending : {"", "-wal"}) {
    const std::string store = directory.path("deleted" + ending + ".db");
    start_server({"--store", store});
    Process& player = start({"ttt", "solo"}).type("h");
    player.await_out("Level: hard");
    std::filesystem::remove(store + ending);
    const std::string why = server->await_err_line("the store has failed");
    await_true([&] { return http_get(http_address, "/readyz").starts_with("HTTP/1.1 503"); });
    player.type("p").await_err_line("cannot use its storage");
    EXPECT_THAT(player.out, Not(HasSubstr("Level: perfect")));

    const std::size_t start = why.rfind(store + ".rescued");
    start_server({"--store", ending.empty() ? why.substr(start, why.rfind(',') - start) : store});
    player.await_out("Level: perfect");
  }
}

TEST_F(Crashes, AReadOnlyStoreIsBackedUpAndLeftAsItIs) {
  namespace fs = std::filesystem;
  const std::string released = lc2::read_file(TTT_SOURCE_DIR "/tests/data/3432f30/sqlite/store.db");
  const std::string store = directory.write("odd?#%41/s.db", released);
  for (const std::string& each : {store, directory.path("odd?#%41")})
    fs::permissions(each, fs::perms::owner_write, fs::perm_options::remove);
  output_of({"ttt-server", "--store", store, "--backup", directory.path("copy.db")});
  fs::permissions(directory.path("odd?#%41"), fs::perms::owner_all);
  EXPECT_EQ(std::distance(fs::directory_iterator(directory.path("odd?#%41")), {}), 1)
      << "even as root";
  EXPECT_TRUE(lc2::read_file(store) == released);
  start_server({"--store", directory.path("copy.db")});
  EXPECT_EQ(metric("ttt_matches"), 3);
}

TEST_F(Crashes, ARelativeStateFolderIsIgnored) {
  environment = {"XDG_STATE_HOME=relative", "HOME=" + directory.path("home")};
  start_server();
  EXPECT_TRUE(std::filesystem::exists(directory.path("home/.local/state/ttt/server.db")));
}

TEST_F(Crashes, AClientNoticesAFrozenServerWhoseStallIsChargedToNobody) {
  start_server({"--heartbeat", "1s"});
  Process& host = start({"ttt", "host", "--clock", "2.5"}).type("1");
  Process& guest = start({"ttt", "join", host.await_err_line("invite: ")}).type("4");
  host.await_out(classic_display("14"));
  server->signal(SIGSTOP);
  server->await_stop();
  host.type("27").await_err_line("does not answer");  // Three seconds, which is more than X has.
  server->signal(SIGCONT);
  EXPECT_EQ(guest.type("56").await_err_line("result: "), "O (played)");
}

TEST_F(Crashes, AStoreOfFormat1OpensWhole) {
  const std::string store = directory.path("old.db");
  std::filesystem::copy_file(TTT_SOURCE_DIR "/tests/data/store_format_1.db", store);
  start_server({"--store", store});
  EXPECT_THAT(
      output_of({"ttt", "list"}),
      testing::MatchesRegex("MATCH.*\n"
                            "83vph0m390fx +classic +waiting +eve +- .*\n"
                            "7j1wssj5rwgk +classic +playing +cy +di .*\n"
                            "nb7ez1b0rxm1 +classic +finished +ann +bob .*O \\(played\\)\n"));
  EXPECT_EQ(output_of({"ttt", "replay", "nb7ez1b0rxm1"}), classic_display("142576"));
  EXPECT_EQ(output_of({"ttt", "replay", "b0vs2qrzzh2n"}), classic_display("q"));
  EXPECT_EQ(start({"ttt", "join", "6Z4KY9"}).await_err_line("match: "), "83vph0m390fx");

  // The seat's file is of format 1 too.
  directory.write("state/ttt/seats/1.seat",
                  lc2::read_file(TTT_SOURCE_DIR "/tests/data/format_1.seat"));
  Process& resumed = pipe("9", {"ttt", "resume", "--server", address, "7j1wssj5rwgk"});
  resumed.await_out(classic_display("5z19"));
}

}  // namespace
}  // namespace ttt::test
