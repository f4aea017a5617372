// `ttt` as a real terminal shows it, in a small window and a usual one.
#include <filesystem>

#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "support/cable.hpp"
#include "ttt/address.hpp"

namespace ttt::test {
namespace {

class InTmux : public Programs, public testing::WithParamInterface<std::pair<int, int>> {
 protected:
  void SetUp() override {
    start_server({"--store", "none"});
    tmux_.emplace(Process::Command{{"tmux", "-D", "-S", socket_, "-f", "/dev/null"},
                                   {environment.front(), "USER=ada", "LANG=C.UTF-8"}});
    await_true([&] { return std::filesystem::exists(socket_); });
    const auto [columns, rows] = GetParam();
    tmux({"new-session", "-d", "-x", std::to_string(columns), "-y", std::to_string(rows), "sh"});
  }

  std::string tmux(Words words) const {
    words.insert(words.begin(), {"tmux", "-S", socket_});
    return run(words);
  }

  void type(const std::string& text) const { tmux({"send-keys", "-l", text}); }
  void paste(const std::string& text) const {
    tmux({"set-buffer", text, ";", "paste-buffer", "-p"});
  }
  void launch(const std::string& flags) const {
    type(fmt::format("{}/ttt {}; echo status $?\r", bin, flags));
  }
  std::string ask(const std::string& format) const {
    return tmux({"display-message", "-p", format});
  }

  // Returns the whole screen.
  std::string see(const std::string& text) const {
    std::string screen;
    try {
      await_true(
          [&] { return (screen = tmux({"capture-pane", "-p"})).find(text) != std::string::npos; });
    } catch (const std::runtime_error&) {
      throw std::runtime_error(fmt::format("'{}' is not in:\n{}", text, screen));
    }
    return screen;
  }

  // On the character after `before`.
  void click(const std::string& before) const {
    const std::string screen = see(before);
    const std::string_view above =
        std::string_view(screen).substr(0, screen.find(before) + before.size());
    type(fmt::format("\x1B[<0;{};{}M", above.size() - above.rfind('\n'),
                     1 + std::ranges::count(above, '\n')));
  }

 private:
  std::string socket_ = directory.path("tmux");
  std::optional<Process> tmux_;
};

INSTANTIATE_TEST_SUITE_P(Windows, InTmux, testing::Values(std::pair(40, 12), std::pair(80, 24)));

TEST_P(InTmux, AMatchIsPlayedFromTheLobbyAndTheTerminalIsLeftAsItWas) {
  const std::string state = "#{pane_title} #{alternate_on} #{mouse_any_flag} #{cursor_flag}";
  const std::string before = ask(state);
  launch("--server " + address);
  see("Name    ada");
  type("n\x15Zo\u00EB and a name that is long\r");
  see("Name    Zo\u00EB and");
  type("c");
  see("15+1");
  type("c");
  see("60+2");
  type("\x1B[A\x1B[A\x1B[A\x1B[A");  // A small window has scrolled.
  see("> e  Events");
  click("Invite a");
  see("Waiting for an opponent");
  const std::string commands = tmux({"capture-pane", "-pJ"});
  Process& guest =
      start({"ttt", "join", commands.substr(commands.find("ttt join ") + 9, 6)}).type("14");

  EXPECT_THAT(see("Your turn."), HasSubstr("1:00"));
  EXPECT_EQ(ask("#{pane_title} #{window_bell_flag}"), "Your move - ttt 1\n");
  type("\x13q");
  see("Resign?");
  type("n");
  click(" 4 | ");
  see(" O | 2 | 3");
  type("\x1B[A\x1B[B\x1B[D\x1B[D");
  see("[7]");
  type("\x03");
  see("2  Go on as X against ada");  // The guest's seat is in the same folder.
  type("2");
  see("Your turn.");
  type("\x1B[A\x1B[B\x1B[D\x1B[D\r\n");
  see(" O | X | 6");
  type("3");
  see("You win");
  EXPECT_EQ(guest.await_exit(), 0);
  EXPECT_EQ(guest.out, classic_display("51743"));
  type("q");
  EXPECT_THAT(see("Play now"), Not(HasSubstr("Go on")));
  type("q");
  see("status 0");
  EXPECT_EQ(ask(state), before);

  launch("");
  see("Name    Zo\u00EB and");
  type("\x1B[F");
  see("Server  " + address);
  type("jhttp://127.0.0.1:1/#/join/AAAAAA\r");
  see("Cannot connect");
  type("\x1B[F");
  see("> q  Quit");
  see("Server  " + address);  // A link changes nothing.
}

TEST_P(InTmux, TheLobbyListsGamesAndPlayersAndTakesAPastedInvite) {
  Process& waiting = start({"ttt", "play", "--name", "priya", "--clock", "600+1.5"}).type("q");
  Process& host = start({"ttt", "host", "--name", "bob"}).type("q");
  waiting.await_err_line("seat: ");
  const std::string link = host.await_err_line("link: ");
  launch("--server " + address);
  see("Play now");
  paste("please quit");
  see("What you pasted is neither");
  type("g");
  see("2  solo");
  type("2");
  see("Game    solo");
  type("w");
  see("1  Play  priya");
  type("1");
  see("priya (X) resigned");
  type("q");
  see("Play now");
  paste(link);
  see("bob (X) resigned");
}

TEST_P(InTmux, SomeoneWhoWaitsPlaysTheLc2AtUltimateWithOneClickAMove) {
  tmux({"resize-window", "-x", "40", "-y", "24"});
  launch("play --game ultimate --server " + address);
  see("Which board?");
  type("l");
  see("LC-2 medium [bot]");
  EXPECT_THAT(see("they may choose any."), HasSubstr("---------+---------"));
  click("   4  5  6 | 4  ");
  see("  X  ");  // A click sends two keys, and it is still X's turn between them.
  see("X - Which square?");
  EXPECT_THAT(see("Your turn."), AllOf(HasSubstr("  X  "), Not(HasSubstr("choose any"))));
}

TEST_P(InTmux, AMoveOnAStalledLinkShowsAsPendingAndThenArrives) {
  Cable cable(parse_address(address).port);
  Process& host = start({"ttt", "host", "--clock", "600"}).type("1");
  launch(
      fmt::format("join {} --server 127.0.0.1:{}", host.await_err_line("invite: "), cable.port()));
  see("Your turn.");
  cable.cut();
  type("5");
  const std::string screen = see("Sending your move");
  EXPECT_THAT(screen, HasSubstr("[5]"));
  type("9\x0C");
  EXPECT_EQ(see("Sending your move"), screen) << "the clock stands still";
  cable.mend();
  host.await_out(classic_display("15"));
  see("to move");
}

}  // namespace
}  // namespace ttt::test
