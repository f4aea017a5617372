// Gives each thread's Pacer the real world: sockets, the clock, signals and a terminal.
#include "load/run.hpp"

#include <unistd.h>

#include <atomic>
#include <future>

#include <boost/asio/signal_set.hpp>
#include <fmt/format.h>

#include "load/pacer.hpp"

namespace ttt::load {
namespace {

using namespace std::chrono_literals;
using ErrorCode = boost::system::error_code;

// `timeout` signals both its child and the child's group.
constexpr auto kEchoOfASignal = 100ms;
constexpr auto kTimeBetweenProgressLines = 30s;

// What the threads of one run share.
struct Crew {
  const Routes& routes;
  const Referees referees;
  std::atomic<std::uint32_t> yet_to_open;
  std::atomic<std::uint32_t> yet_to_hold;
  std::atomic<std::size_t> matches_held = 0;
};

class Socket final : public World::Link {
 public:
  Socket(boost::asio::io_context& io, const client::Dialer& dialer,
         client::ConnectionObserver& observer, std::size_t turn)
      : meant_(dialer.addresses[turn % dialer.addresses.size()]),
        connection_(io, dialer, observer, turn) {}

  client::Session& session() override { return connection_.session(); }
  void drop() override { connection_.drop(client::Connection::Return::kAtOnce); }
  std::optional<Address> missed_server() const override {
    return connection_.server() == meant_ ? std::nullopt : std::optional(meant_);
  }

 private:
  const Address& meant_;
  client::Connection connection_;
};

class Thread final : World {
 public:
  Thread(Plan share, Crew& crew) : plan_(std::move(share)), crew_(crew) {
    pacer_.are_all_open = [this] {
      finish_opening();
      return crew_.yet_to_open == 0;
    };
    pacer_.on_holding = [this](std::size_t matches) {
      crew_.matches_held += matches;
      if (--crew_.yet_to_hold == 0)
        fmt::print(stderr, "{}holding {}\n", clear_line(), crew_.matches_held.load());
    };
  }

  Results run() {
    await_signal();
    tick();
    io_.run();
    finish_opening();  // It may have failed first, and the others must not wait for it.
    if (plan_.thread == 0) std::fputs(clear_line(), stderr);
    return pacer_.results();
  }

 private:
  Clock::time_point now() const override { return Clock::now(); }
  void finish() override { io_.stop(); }

  void finish_opening() {
    if (std::exchange(is_opening_, false)) --crew_.yet_to_open;
  }

  void wake_at(Clock::time_point time) override {
    alarm_.expires_at(time);
    alarm_.async_wait([this](ErrorCode error) {
      if (!error) pacer_.wake();
    });
  }

  std::unique_ptr<Link> connect(client::ConnectionObserver& observer, std::size_t index) override {
    const Routes& routes = crew_.routes;
    if (!routes.for_browsers) return std::make_unique<Socket>(io_, routes.usual, observer, index);
    if (is_among(*plan_.mix.browsers, index))
      return std::make_unique<Socket>(io_, *routes.for_browsers, observer, browsers_++);
    return std::make_unique<Socket>(io_, routes.usual, observer, terminals_++);
  }

  void tick() {
    pacer_.tick();
    if (plan_.thread == 0) show_progress();
    ticker_.expires_after(Pacer::kTickPeriod);
    ticker_.async_wait([this](ErrorCode /*error*/) { tick(); });
  }

  const char* clear_line() const { return is_terminal_ ? "\r\x1B[K" : ""; }

  void show_progress() {
    if (is_terminal_) {
      const std::string line = pacer_.progress();
      if (line != std::exchange(progress_, line)) fmt::print(stderr, "\r{}\x1B[K", line);
    } else if (now() - progress_at_ >= kTimeBetweenProgressLines) {
      progress_at_ = now();
      fmt::print(stderr, "ttt-load: {}\n", pacer_.progress());
    }
  }

  void await_signal() {
    signals_.async_wait([this](ErrorCode /*error*/, int /*signal_number*/) {
      await_signal();
      if (!pacer_.results().was_interrupted) {
        interrupted_at_ = now();
        pacer_.interrupt();
      } else if (now() - interrupted_at_ > kEchoOfASignal) {
        pacer_.stop_waiting();
      }
    });
  }

  const Plan plan_;
  Crew& crew_;
  boost::asio::io_context io_{1};
  boost::asio::steady_timer alarm_{io_};
  boost::asio::steady_timer ticker_{io_};
  boost::asio::signal_set signals_{io_, SIGINT, SIGTERM};
  std::size_t browsers_ = 0;
  std::size_t terminals_ = 0;
  Clock::time_point interrupted_at_;
  Clock::time_point progress_at_ = now();
  std::string progress_;
  bool is_opening_ = true;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  Pacer pacer_{plan_, crew_.referees, *this};
};

}  // namespace

Results run(const Plan& plan, const Routes& routes) {
  Crew crew{routes, Referees(plan), plan.threads, plan.threads};
  const auto run_share = [&](std::uint32_t thread) {
    return Thread(plan.share_of(thread), crew).run();
  };
  std::vector<std::future<Results>> others;
  for (std::uint32_t thread = 1; thread < plan.threads; ++thread) {
    others.push_back(std::async(std::launch::async, run_share, thread));
  }
  Results results = run_share(0);
  for (std::future<Results>& other : others) results.add(other.get());
  return results;
}

}  // namespace ttt::load
