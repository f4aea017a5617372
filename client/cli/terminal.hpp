// The whole terminal, for as long as this lives: single keys in, one screen redrawn in place.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "cli/canvas.hpp"
#include "cli/input.hpp"
#include "lc2/key_decoder.hpp"
#include "lc2/raw_terminal.hpp"

namespace ttt::cli {

// Thrown out of the io_context's run, so that the terminal is put back before the reason is told.
struct IdleTooLong : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// How long nothing may be typed or drawn.
using IdleLimit = std::optional<std::chrono::milliseconds>;

class Terminal {
 public:
  struct Handlers {
    std::function<void(const lc2::KeyPress&)> on_key;
    std::function<void()> redraw;
    std::function<void()> on_interrupt;  // Ctrl-C, Ctrl-D, or the terminal going away.
  };

  Terminal(boost::asio::io_context& io, Handlers handlers, IdleLimit idle_limit);

  static Look look();
  // While it takes clicks, the terminal does not let text be selected.
  void show(const std::string& frame, std::string_view title, bool takes_clicks = false);
  static void ring();

 private:
  void read_keys();
  void await_signal();
  void restart_idle_timer();
  void redraw_all();

  Handlers handlers_;
  boost::asio::signal_set signals_;  // Before raw_, which leaves alone the signals that we take.
  lc2::RawTerminal raw_{lc2::RawTerminal::Screen::kAlternate};
  Input input_;
  lc2::KeyDecoder decoder_;
  std::string shown_;
  IdleLimit idle_limit_;
  boost::asio::steady_timer idle_timer_;
};

inline constexpr int kExitInterrupted = 130;

}  // namespace ttt::cli
