#include "bench/arena.hpp"

#include <random>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "load/results.hpp"
#include "support/socket.hpp"

namespace ttt::bench {

class Arena::Entrant final : public client::ConnectionObserver {
 public:
  Entrant(Arena& arena, int number) : arena_(arena), random_(number) {
    v1::ClientFrame watch;
    watch.mutable_watch()->set_match(arena.event_);
    event_channel_ = connection_.session().open(watch);
    attend_.set_me(fmt::format("entrant-{:08}", number));
    attend_.set_name(fmt::format("entrant {}", number));
    attend_.set_wish(v1::Attend::WISH_ENTER);
    connection_.session().attend(event_channel_, attend_);
  }

 private:
  void on_failed(const client::Hangup& why) override { throw std::runtime_error(why.reason); }

  void on_answer(client::ChannelId /*channel*/, const v1::ServerFrame& answer) override {
    if (!std::exchange(has_entered_, true)) ++arena_.entered_;
    const v1::Place& place = answer.place();
    if (place.match().empty() || std::exchange(match_, place.match()) == place.match()) return;
    v1::ClientFrame resume;
    resume.mutable_resume()->set_match(match_);
    resume.mutable_resume()->set_token(place.token());
    connection_.session().open(resume);
    // Both players shuffle the squares alike, and take them in that order.
    squares_ = "123456789";
    std::ranges::shuffle(squares_, std::mt19937_64(std::hash<std::string>()(match_)));
  }

  void on_update(client::ChannelId channel, std::string_view /*display*/,
                 const v1::State* state) override {
    if (channel == event_channel_ || state == nullptr) return;
    if (const auto since = std::exchange(asked_at_, std::nullopt)) {
      const std::scoped_lock lock(arena_.mutex_);
      arena_.waits_.push_back(
          std::chrono::duration<double, std::micro>(client::Clock::now() - *since).count());
    }
    client::Session& session = connection_.session();
    if (state->has_outcome()) {
      session.leave(channel);
      session.attend(event_channel_, attend_);
      asked_at_ = client::Clock::now();
    } else if (session.can_press(channel)) {
      const char key = squares_.at(state->players(0).next_key() + state->players(1).next_key() - 2);
      timer_.expires_after(arena_.mean_thinking_ * (random_() % 2000) / 1000);
      timer_.async_wait([&session, channel, key](boost::system::error_code error) {
        if (!error) session.press(channel, key);
      });
    }
  }

  Arena& arena_;
  std::mt19937 random_;
  client::Connection connection_{arena_.io_, arena_.dialer_, *this};
  boost::asio::steady_timer timer_{arena_.io_};
  v1::Attend attend_;
  client::ChannelId event_channel_ = 0;
  std::string match_;
  std::string squares_;
  std::optional<client::Clock::time_point> asked_at_;
  bool has_entered_ = false;
};

Arena::Arena(const std::string& address, int entrants, std::chrono::milliseconds mean_thinking)
    : dialer_(address), mean_thinking_(mean_thinking) {
  test::Socket organiser(address);
  organiser.send(test::kHello).next_frame();
  const std::string me = "me: 'the-organisers-secret'";
  organiser.send("create_event { " + me + " token: 'a token for the arena' arena_ms: 600000 }");
  event_ = organiser.next_frame().event().event();
  organiser.open("watch { match: '" + event_ + "' }");
  for (int number = 0; number < entrants; ++number)
    entrants_.push_back(std::make_unique<Entrant>(*this, number));
  while (entered_ < entrants) io_.run_one();
  organiser.send("channel: 1 organise { " + me + " action: ACTION_START }");
  organiser.await(
      [&] { return std::ranges::any_of(organiser.inbox.frames, &v1::ServerFrame::has_place); });
  thread_ = std::thread([this] { io_.run(); });
}

Arena::~Arena() {
  io_.stop();
  thread_.join();
}

std::vector<double> Arena::take_waits() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(waits_, {});
}

namespace {

struct ArenaFigures {
  double p99_us;
  double cpu_us_a_result;
};

// The smaller arena thinks faster, so that both have as many results a second. Otherwise the larger
// would gain from sharing its commits.
ArenaFigures measure_arena(int entrants) {
  using namespace std::chrono_literals;
  const Server server({.has_store = true});
  Arena arena(server.address(), entrants, entrants * 1ms / 2);
  std::this_thread::sleep_for(8s);
  arena.take_waits();
  const double cpu_before = server.cpu_seconds();
  std::this_thread::sleep_for(15s);
  const double cpu = server.cpu_seconds() - cpu_before;
  std::vector<double> waits = arena.take_waits();
  std::ranges::sort(waits);
  return {waits.at(waits.size() * 99 / 100), cpu * 1e6 / (static_cast<double>(waits.size()) / 2)};
}

}  // namespace

std::vector<Row> events() {
  const ArenaFigures small = measure_arena(200);
  const ArenaFigures large = measure_arena(2'000);
  const double ratio = large.cpu_us_a_result / small.cpu_us_a_result;
  std::vector<Row> rows{
      {"An arena of 2,000, with SQLite: p99 from asking for the next match to being seated",
       load::format_latency(large.p99_us), "1 s", large.p99_us <= 1e6},
      {"CPU a result there, against an arena of 200",
       fmt::format("{:.2f} x ({})", ratio, load::format_latency(large.cpu_us_a_result)), "1.5 x",
       ratio <= 1.5}};
  std::ranges::move(fairness_beside_standings(), std::back_inserter(rows));
  return rows;
}

}  // namespace ttt::bench
