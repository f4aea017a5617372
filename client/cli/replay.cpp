// `ttt replay`: a match so far, all at once, step by step, or as a recording.
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/asciicast.hpp"
#include "cli/output.hpp"
#include "cli/scene.hpp"
#include "cli/terminal.hpp"
#include "cli/visit.hpp"
#include "lc2/files.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

struct Recording {
  v1::Opened opened;
  v1::State state;
  std::string display;
  std::vector<v1::Step> steps;
};

class Download final : public Errand {
 public:
  Download(const Common& common, const v1::Watch& match, Recording& recording)
      : Errand(common), recording_(recording) {
    v1::ClientFrame request;
    *request.mutable_watch() = match;
    session().open(std::move(request));
  }

 private:
  void on_opened(ChannelId /*channel*/, const v1::Opened& opened) override {
    recording_.opened = opened;
  }

  // A live match may move on meanwhile. The recording ends where it stood when first caught up
  // with.
  void on_update(ChannelId channel, std::string_view display, const v1::State* state) override {
    if (is_caught_up_) return;
    recording_.display += display;
    if (state == nullptr) return;
    recording_.state = *state;
    is_caught_up_ = true;
    session().list_steps(channel, 0);
  }

  void on_steps(ChannelId channel, const v1::StepList& page) override {
    std::vector<v1::Step>& steps = recording_.steps;
    steps.insert(steps.end(), page.steps().begin(), page.steps().end());
    if (steps.size() < page.total() && !page.steps().empty()) {
      return session().list_steps(channel, static_cast<std::uint32_t>(steps.size()));
    }
    std::erase_if(steps, [this](const v1::Step& step) {
      return step.display_end() > recording_.display.size();
    });
    steps.empty() ? fail("the server sent no steps") : finish(0);
  }

  Recording& recording_;
  bool is_caught_up_ = false;
};

class Stepper {
 public:
  explicit Stepper(const Recording& recording) : recording_(recording), state_(recording.state) {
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

  void on_key(lc2::KeyPress key) {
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
    display.write(
        std::string_view(recording_.display).substr(0, recording_.steps[step_].display_end()));
    state_.set_turn(step_ < last() ? recording_.steps[step_ + 1].seat() : recording_.state.turn());
    terminal_.show(draw({.opened = opened_,
                         .state = state_,
                         .display = display,
                         .status = status(),
                         .keys = "Right or Space forwards   Left backwards   Home, End   q leave"},
                        Terminal::look()),
                   "ttt: a replay");
  }

  const Recording& recording_;
  v1::Opened opened_ = recording_.opened;
  v1::State state_;
  std::size_t step_ = 0;
  boost::asio::io_context io_{1};
  Terminal terminal_{io_,
                     {.on_key = [this](lc2::KeyPress key) { on_key(key); },
                      .redraw = [this] { redraw(); },
                      .on_interrupt = [this] { io_.stop(); }}};
};

}  // namespace

int run_replay(const Common& common, const v1::Watch& match, const std::string& cast_file) {
  Recording recording;
  Download(common, match, recording).run();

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
    Stepper(recording).run();
  } else {
    note("wrote " + cast_file + ", which 'asciinema play' shows");
  }
  return 0;
}

}  // namespace ttt::cli
