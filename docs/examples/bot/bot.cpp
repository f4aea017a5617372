// bot SERVER: plays one game of classic against whoever runs `ttt play` next.
//
// It knows no rules. It keeps an LC-2 of its own in step with the match, and tries each key on a
// copy of that: it takes one that wins, or else one that leaves the opponent no such key.
#include <algorithm>
#include <iostream>

#include "lc2/machine.hpp"
#include "lc2/programs.hpp"
#include "ttt/client/connection.hpp"
#include "ttt/names.hpp"

namespace {

using namespace ttt;

constexpr std::string_view kSquares = "513792468";

// Presses a key, and returns what the machine printed.
std::string press(lc2::Machine& machine, char key) {
  std::string printed;
  machine.press(key);
  machine.run({}, printed);
  return printed;
}

bool wins(lc2::Machine machine, char key) {
  return press(machine, key).find("wins") != std::string::npos;
}

char choose(const lc2::Machine& machine) {
  char best = 'q';
  int best_score = -1;
  for (const char key : kSquares) {
    lc2::Machine next = machine;
    const std::string printed = press(next, key);
    if (printed.find("occupied") != std::string::npos) continue;
    if (printed.find("Which square") == std::string::npos) return key;  // It ends the game.
    const bool loses = std::ranges::any_of(kSquares, [&](char reply) { return wins(next, reply); });
    if (const int score = loses ? 0 : 1; score > best_score) {
      best = key;
      best_score = score;
    }
  }
  return best;
}

class Bot final : public client::ConnectionObserver {
 public:
  explicit Bot(std::string_view servers) : dialer_(servers) {
    std::string opening;
    machine_.run({}, opening);
    v1::ClientFrame request;
    request.mutable_play()->set_token(client::make_token());
    request.mutable_play()->set_name("bot");
    connection_.session().open(request);
  }

  int run() {
    io_.run();
    return exit_code_;
  }

 private:
  void on_update(client::ChannelId channel, std::string_view display,
                 const v1::State* state) override {
    // classic echoes each key after its prompt.
    for (const char byte : display) {
      if (line_.ends_with("[1-9] ") && (state == nullptr || !state->has_outcome())) {
        press(machine_, byte);
      }
      line_ = byte == '\n' ? "" : line_ + byte;
    }
    if (connection_.session().can_press(channel)) {
      connection_.session().press(channel, choose(machine_));
    }
    if (state == nullptr || !state->has_outcome()) return;
    std::cout << "result: " << name_of(state->outcome().result()) << '\n';
    exit_code_ = 0;
    io_.stop();
  }

  void on_refused(client::ChannelId /*channel*/, const v1::Error& error) override {
    if (!error.retry()) on_failed({error.message()});
  }

  void on_failed(const client::Hangup& why) override {
    std::cerr << "bot: " << why.reason << '\n';
    io_.stop();
  }

  lc2::Machine machine_{lc2::boot_image(lc2::find_bundled_game("classic")->program)};
  std::string line_;
  boost::asio::io_context io_;
  client::Dialer dialer_;
  client::Connection connection_{io_, dialer_, *this};
  int exit_code_ = 1;
};

}  // namespace

int main(int argc, char** argv) try {
  return Bot(argc > 1 ? argv[1] : "127.0.0.1").run();
} catch (const std::exception& error) {
  std::cerr << "bot: " << error.what() << '\n';
  return 1;
}
