#include "cli/scene.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

// Room for a board, a result and the halt message. The pane keeps this height while it can.
constexpr std::size_t kUsualPaneRows = 14;
constexpr std::size_t kWidestRule = 72;

constexpr const char* kBold = "1";
constexpr const char* kFaint = "2";
constexpr const char* kWarning = "33";
constexpr const char* kUrgent = "1;32";

class Painter {
 public:
  Painter(const Scene& scene, const Look& look) : scene_(scene), look_(look) {}

  std::string draw() {
    // In a short window the board comes first, unless there is nothing to do yet but invite.
    std::vector<std::string> commands = scene_.commands;
    if (look_.rows < 22 && scene_.state.phase() != v1::PHASE_WAITING) commands.clear();
    const bool is_alone =
        scene_.state.players_size() == 1 && scene_.state.phase() != v1::PHASE_WAITING;
    std::size_t chrome_rows = is_alone ? 6 : 7;
    for (const std::string& command : commands) {
      chrome_rows += 1 + command.size() / look_.columns;
    }
    const bool has_rules = look_.rows >= chrome_rows + 12;
    if (!has_rules) chrome_rows -= 2;
    const std::size_t most_rows = std::max(look_.rows, chrome_rows + 1) - chrome_rows;

    add(heading());
    for (const v1::Seat seat : {v1::SEAT_X, v1::SEAT_O}) {
      if (!is_alone || find_player(scene_.state, seat) != nullptr) add(player(seat));
    }
    if (has_rules) add(rule(" LC-2 display "));
    std::vector<std::string> pane =
        scene_.display.view(std::max<std::size_t>(look_.columns, 4) - 3, most_rows);
    pane.resize(std::max(pane.size(), std::min(kUsualPaneRows, most_rows)));
    for (const std::string& line : pane) add("  " + with_marks(line));
    if (has_rules) add(rule(""));
    add(styled(lc2::printable(scene_.status), scene_.is_urgent ? kUrgent : kBold));
    for (const std::string& command : commands) {
      add("\x1B[?7h" + lc2::printable(command) + "\x1B[?7l");
    }
    add(styled(scene_.keys, kFaint));
    return "\x1B[H\x1B[?7l" + frame_ + "\x1B[J\x1B[?7h";
  }

 private:
  void add(const std::string& line) {
    if (rows_drawn_ == look_.rows) return;
    frame_ += (rows_drawn_++ == 0 ? "" : "\r\n") + line + "\x1B[K";
  }

  std::string styled(std::string_view text, const char* style) const {
    return look_.has_colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : std::string(text);
  }

  std::string mark(char letter) const {
    return styled({&letter, 1}, letter == 'O' ? "1;36" : "1;31");
  }

  std::string with_marks(std::string_view line) const {
    const auto is_in_word = [&](std::size_t at) {
      return at < line.size() && std::isalnum(line[at]) != 0;
    };
    std::string shown;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const bool is_mark = (line[at] == 'X' || line[at] == 'O' || line[at] == '#') &&
                           !is_in_word(at - 1) && !is_in_word(at + 1);
      shown += is_mark ? mark(line[at]) : std::string(1, line[at]);
    }
    return shown;
  }

  std::string rule(std::string_view label) const {
    const char* dash = look_.has_unicode ? "\u2500" : "-";
    std::string line = fmt::format("{0}{0}{1}", dash, label);
    for (std::size_t at = 2 + label.size(); at < std::min(look_.columns - 1, kWidestRule); ++at) {
      line += dash;
    }
    return styled(line, kFaint);
  }

  std::string heading() const {
    if (scene_.opened.match().empty()) return styled("ttt", kBold);
    std::string line =
        fmt::format("{}  match {}", styled(lc2::printable(scene_.opened.game()), kBold),
                    lc2::printable(scene_.opened.match()));
    if (const std::uint32_t count = scene_.state.spectators()) {
      line += fmt::format("  {} watching", count);
    }
    if (!view_.draws.empty()) line += "  " + view_.draws;
    return line;
  }

  std::string player(v1::Seat seat) const {
    const std::string start =
        (scene_.state.turn() == seat ? "> " : "  ") + mark(name_of(seat).front()) + "  ";
    const auto who = std::ranges::find(view_.players, seat, &view::PlayerView::seat);
    if (who == view_.players.end()) {
      return scene_.state.phase() == v1::PHASE_WAITING ? start + styled("(free seat)", kFaint) : "";
    }

    std::string line = start + fmt::format("{:<20}", who->name + (who->is_you ? " (you)" : ""));
    if (!who->clock.empty())
      line += "  " + (who->is_short_of_time ? styled(who->clock, kWarning) : who->clock);
    if (!who->score.empty()) line += "  " + who->score;
    if (who->note.empty()) return line;
    const char* style = scene_.state.phase() == v1::PHASE_PLAYING ? kWarning
                        : find_player(scene_.state, seat)->away() ? kFaint
                                                                  : kUrgent;
    return line + "  " + styled(who->note, style);
  }

  const Scene& scene_;
  const Look& look_;
  view::MatchView view_ = view::view_of(scene_.opened, scene_.state, scene_.state_age);
  std::string frame_;
  std::size_t rows_drawn_ = 0;
};

}  // namespace

std::string draw(const Scene& scene, const Look& look) {
  return Painter(scene, look).draw();
}

}  // namespace ttt::cli
