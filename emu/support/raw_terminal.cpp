#include "lc2/raw_terminal.hpp"

#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <system_error>
#include <tuple>

#include "lc2/text.hpp"

namespace lc2 {
namespace {

// Global because signal handlers need it.
struct {
  termios original;
  termios raw;
  std::string_view on_enter;
  std::string_view on_leave;
} terminal;

void enter() {
  tcsetattr(STDIN_FILENO, TCSANOW, &terminal.raw);
  std::ignore = write(STDOUT_FILENO, terminal.on_enter.data(), terminal.on_enter.size());
}

void leave() {
  std::ignore = write(STDOUT_FILENO, terminal.on_leave.data(), terminal.on_leave.size());
  tcsetattr(STDIN_FILENO, TCSANOW, &terminal.original);
}

void handle(int signal_number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal_number, &action, nullptr);
}

// Lets the signal do what it does by default. Only a stop comes back from that.
void restore_around_signal(int signal_number) {
  const int saved_errno = errno;
  leave();
  handle(signal_number, SIG_DFL);
  // Not SA_NODEFER, which ThreadSanitizer ignores: the signal would come back here for ever.
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, signal_number);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal_number);
  handle(signal_number, restore_around_signal);
  enter();
  raise(SIGWINCH);  // Asks for a redraw.
  errno = saved_errno;
}

}  // namespace

RawTerminal::RawTerminal(Screen screen) {
  if (tcgetattr(STDIN_FILENO, &terminal.original) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot set up the terminal");
  }
  terminal.raw = terminal.original;
  terminal.raw.c_lflag &= ~(ICANON | ECHO | IEXTEN);
  // Ctrl-S would block a write, and with it the heartbeats. Enter may come as CR LF.
  terminal.raw.c_iflag &= ~(IXON | ICRNL | INLCR);
  terminal.raw.c_cc[VMIN] = 1;
  terminal.raw.c_cc[VTIME] = 0;
  const bool alternate = screen == Screen::kAlternate;
  // The window's title is saved and given back, and the mouse released. Mode 2004 has the
  // terminal mark what is pasted.
  terminal.on_enter = alternate ? "\x1B[22;0t\x1B[?1049h\x1B[?25l\x1B[?2004h" : "";
  terminal.on_leave =
      alternate ? "\x1B[?2004l\x1B[?1000;1006l\x1B]2;\x1B\\\x1B[23;0t\x1B[?25h\x1B[?1049l" : "";

  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGSEGV, SIGPIPE, SIGTERM, SIGTSTP}) {
    struct sigaction current{};
    sigaction(number, nullptr, &current);
    if (current.sa_handler != SIG_DFL) continue;
    handle(number, restore_around_signal);
    handled_signals_.push_back(number);
  }
  enter();
}

RawTerminal::~RawTerminal() {
  leave();
  for (const int number : handled_signals_) handle(number, SIG_DFL);
}

bool wants_colour(int descriptor) {
  const char* no_colour = std::getenv("NO_COLOR");
  return isatty(descriptor) != 0 && (no_colour == nullptr || *no_colour == '\0') &&
         !is_terminal_dumb();
}

}  // namespace lc2
