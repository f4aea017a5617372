#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/links.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "lc2/times.hpp"

namespace ttt::cli {
namespace {

constexpr char kControlD = '\x04';
constexpr char kControlL = '\x0C';

bool locale_is_utf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') {
      return lc2::to_lower(value).find("utf") != std::string::npos;
    }
  }
  return false;
}

}  // namespace

bool is_interactive() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 && !lc2::is_terminal_dumb();
}

Terminal::Terminal(boost::asio::io_context& io, Handlers handlers, IdleLimit idle_limit)
    : handlers_(std::move(handlers)),
      signals_(io, SIGINT, SIGWINCH),
      input_(io),
      idle_limit_(idle_limit),
      idle_timer_(io) {
  read_keys();
  await_signal();
}

Look Terminal::look() {
  Look look{.has_colour = lc2::wants_colour(STDOUT_FILENO), .has_unicode = locale_is_utf8()};
  if (winsize size{};
      ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0) {
    look.columns = size.ws_col;
    look.rows = size.ws_row;
  }
  return look;
}

void Terminal::show(const std::string& frame, std::string_view title, bool takes_clicks) {
  std::string bytes = fmt::format("\x1B]2;{}\x1B\\\x1B[?1000;1006{}{}", lc2::printable(title),
                                  takes_clicks ? 'h' : 'l', frame);
  if (bytes == shown_) return;
  lc2::write_all(STDOUT_FILENO, shown_.empty() ? "\x1B[2J" + bytes : bytes, "the screen");
  shown_ = std::move(bytes);
  restart_idle_timer();
}

void Terminal::ring() {
  lc2::write_all(STDOUT_FILENO, "\a", "the screen");
}

void Terminal::read_keys() {
  input_.read(lc2::kLongestPaste, [this](std::string_view bytes) {
    if (bytes.empty()) return handlers_.on_interrupt();
    restart_idle_timer();
    std::vector<lc2::KeyPress> keys = decoder_.decode(bytes);
    // Within a paste that is marked, the decoder gives no keys.
    if (!keys.empty() && looks_pasted(bytes))
      keys = {{.kind = lc2::KeyPress::Kind::kPaste, .text = std::string(bytes)}};
    for (const lc2::KeyPress& key : keys) {
      if (key.character == kControlD) return handlers_.on_interrupt();
      if (key.character == kControlL) {
        redraw_all();
      } else {
        handlers_.on_key(key);
      }
    }
    handlers_.redraw();
    read_keys();
  });
}

void Terminal::await_signal() {
  signals_.async_wait([this](boost::system::error_code error, int signal_number) {
    if (error) return;
    await_signal();
    if (signal_number == SIGINT) return handlers_.on_interrupt();
    redraw_all();
  });
}

void Terminal::restart_idle_timer() {
  if (!idle_limit_) return;
  idle_timer_.expires_after(*idle_limit_);
  idle_timer_.async_wait([limit = *idle_limit_](boost::system::error_code error) {
    if (!error)
      throw IdleTooLong("nothing happened for " + lc2::format_time(limit) +
                        ", so the visit is over");
  });
}

void Terminal::redraw_all() {
  shown_.clear();
  handlers_.redraw();
}

}  // namespace ttt::cli
