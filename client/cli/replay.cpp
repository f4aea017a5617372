// `ttt replay`: a match so far, all at once, step by step, or as a recording.
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/asciicast.hpp"
#include "cli/download.hpp"
#include "cli/output.hpp"
#include "cli/scene.hpp"
#include "cli/terminal.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

class Stepper {
 public:
  Stepper(const MatchCopy& recording, IdleLimit idle_limit)
      : recording_(recording), state_(recording.state), idle_limit_(idle_limit) {
    // What was so at the end would mislead in the middle.
    state_.clear_outcome();
    state_.clear_draws();
    state_.clear_spectators();
    state_.clear_clock_running();
    for (v1::Player& player : *state_.mutable_players()) {
      player.clear_away();
      player.clear_wins();
      player.clear_wants_rematch();
    }
    opened_.clear_clock();
  }

  void run() {
    redraw();
    io_.run();
  }

 private:
  std::size_t last() const { return recording_.steps.size() - 1; }

  void on_key(const lc2::KeyPress& key) {
    using enum lc2::KeyPress::Kind;
    const auto is_any = [&](std::string_view letters) {
      return letters.find(key.character) != std::string_view::npos;
    };
    if (key.kind == kRight || is_any(" \nln")) step_ = std::min(step_ + 1, last());
    if ((key.kind == kLeft || is_any("\b\x7Fhp")) && step_ > 0) --step_;
    if (key.kind == kHome || is_any("g")) step_ = 0;
    if (key.kind == kEnd || is_any("G")) step_ = last();
    if (is_any("qQ")) io_.stop();
  }

  std::string status() const {
    const v1::Step& step = recording_.steps[step_];
    std::string text = fmt::format("Step {} of {}", step_, last());
    if (step_ > 0) {
      text += fmt::format(": {} pressed '{}' after {:.1f} s", view::title_of(state_, step.seat()),
                          static_cast<char>(step.key()), step.thinking_ms() / 1000.0);
    }
    if (step_ < last()) return text + '.';
    return text + ". " +
           (recording_.state.has_outcome() ? view::view_of(v1::Opened(), recording_.state).status
                                           : "The match goes on.");
  }

  void redraw() {
    DisplayPane display;
    const auto printed =
        std::string_view(recording_.display).substr(0, recording_.steps[step_].display_end());
    display.write(printed);
    std::optional<BoardReader> board = reader_for(recording_.rules);
    if (board) board->read(printed);
    state_.set_turn(step_ < last() ? recording_.steps[step_ + 1].seat() : recording_.state.turn());
    terminal_.show(draw({.opened = opened_,
                         .state = state_,
                         .display = display,
                         .status = status(),
                         .keys = {"Right forwards", "Left back", "Home, End", "q leave"},
                         .board = board ? &*board : nullptr,
                         .rules = lc2::printable(recording_.rules.text()),
                         .is_new = step_ == 0},
                        Terminal::look()),
                   "ttt: a replay");
  }

  const MatchCopy& recording_;
  v1::Opened opened_ = recording_.opened;
  v1::State state_;
  IdleLimit idle_limit_;
  std::size_t step_ = 0;
  boost::asio::io_context io_{1};
  Terminal terminal_{io_,
                     {.on_key = [this](const lc2::KeyPress& key) { on_key(key); },
                      .redraw = [this] { redraw(); },
                      .on_interrupt = [this] { io_.stop(); }},
                     idle_limit_};
};

}  // namespace

int run_replay(const Common& common, const v1::Watch& match, const std::string& cast_file) {
  const MatchCopy recording = download(common, match, Wanted::kSteps);

  if (!cast_file.empty()) {
    const std::string cast = to_asciicast(recording.opened, recording.display, recording.steps);
    if (cast_file == "-") {
      lc2::write_all(STDOUT_FILENO, cast, "the recording");
      return 0;
    }
    lc2::write_file(cast_file, cast);
  }
  if (!is_interactive()) {
    report("match", recording.opened.match());
    print_display(recording.display);
    if (recording.state.has_outcome()) report_outcome(recording.state.outcome());
  } else if (cast_file.empty()) {
    Stepper(recording, common.idle_limit()).run();
  } else {
    note("wrote " + cast_file + ", which 'asciinema play' shows");
  }
  return 0;
}

}  // namespace ttt::cli
