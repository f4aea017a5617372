#include "cli/scene.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

// Room for a board, a result and the halt message. The pane keeps this height while it can.
constexpr std::size_t kUsualPaneRows = 14;
constexpr std::size_t kWidestRule = 72;

constexpr std::size_t kIndent = 2;
constexpr std::size_t kRowsForABoard = 12;

class Painter {
 public:
  Painter(const Scene& scene, const Look& look) : scene_(scene), look_(look) {}

  std::string draw(std::vector<Square>& squares) {
    canvas_.add(heading());
    const bool is_alone =
        scene_.state.players_size() == 1 && scene_.state.phase() != v1::PHASE_WAITING;
    for (const v1::Seat seat : {v1::SEAT_X, v1::SEAT_O}) {
      if (!is_alone || find_player(scene_.state, seat) != nullptr) add_player(seat);
    }
    const Canvas below = footer();
    const std::size_t chrome_rows = canvas_.rows() + below.rows();
    const bool has_rules = look_.rows >= chrome_rows + 2 + kRowsForABoard;
    const std::size_t most_rows =
        std::max(look_.rows, chrome_rows + 1) - chrome_rows - (has_rules ? 2 : 0);

    if (has_rules) canvas_.add(rule(" LC-2 display "));
    std::vector<std::string> pane =
        scene_.display.view(std::max<std::size_t>(look_.columns, 4) - 3, most_rows);
    pane.resize(std::max(pane.size(), std::min(kUsualPaneRows, most_rows)));
    squares = find_squares(pane, canvas_.rows(), kIndent);
    const auto marked = std::ranges::find(squares, scene_.marked.value_or('\0'), &Square::key);
    for (std::string& line : pane) {
      line.insert(0, kIndent, ' ');
      if (marked != squares.end() && marked->row == canvas_.rows()) {
        line.replace(marked->column - 1, 3, {'[', marked->key, ']'});
      }
      canvas_.add(with_marks(line));
    }
    if (has_rules) canvas_.add(rule(""));
    canvas_.add(below);
    return canvas_.bytes();
  }

 private:
  // In a small window the board comes first, unless there is nothing to do yet but invite.
  Canvas footer() const {
    Canvas status(look_);
    Canvas keys(look_);
    status.add_text(scene_.status, scene_.is_urgent ? kUrgent : kBold);
    keys.add_text(scene_.keys, kFaint);
    for (const std::string& command : scene_.commands) {
      Canvas longer = status;
      longer.add_copyable(command);
      const bool fits = canvas_.rows() + kRowsForABoard + longer.rows() + keys.rows() <= look_.rows;
      if (fits || scene_.state.phase() == v1::PHASE_WAITING) status = longer;
    }
    status.add(keys);
    return status;
  }

  std::string styled(std::string_view text, const char* style) const {
    return canvas_.styled(text, style);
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

  // In a narrow window the name gives way to the clock, and the rest takes another row.
  void add_player(v1::Seat seat) {
    constexpr std::size_t kStartColumns = 5;
    constexpr std::size_t kClockColumns = 9;
    constexpr std::size_t kUsualNameColumns = 20;
    const std::string start =
        (scene_.state.turn() == seat ? "> " : "  ") + mark(name_of(seat).front()) + "  ";
    const auto who = std::ranges::find(view_.players, seat, &view::PlayerView::seat);
    if (who == view_.players.end()) {
      return canvas_.add(
          scene_.state.phase() == v1::PHASE_WAITING ? start + styled("(free seat)", kFaint) : "");
    }

    const std::string_view you = who->is_you ? " (you)" : "";
    const std::size_t room =
        std::max(look_.columns, kStartColumns + kClockColumns + 8) - kStartColumns - kClockColumns;
    const std::string name =
        fmt::format("{:<{}}", fmt::format("{:.{}}{}", who->name, room - you.size(), you),
                    std::min(room, kUsualNameColumns));
    std::string line = start + name;
    if (!who->clock.empty())
      line += "  " + (who->is_short_of_time ? styled(who->clock, kWarning) : who->clock);
    const std::size_t width = kStartColumns + columns_of(name) + who->clock.size() +
                              who->score.size() + who->note.size() + 6;
    if (width > look_.columns && !(who->score + who->note).empty())
      canvas_.add(std::exchange(line, "   "));
    if (!who->score.empty()) line += "  " + who->score;
    const char* style = scene_.state.phase() == v1::PHASE_PLAYING ? kWarning
                        : find_player(scene_.state, seat)->away() ? kFaint
                                                                  : kUrgent;
    canvas_.add(who->note.empty() ? line : line + "  " + styled(who->note, style));
  }

  const Scene& scene_;
  const Look& look_;
  view::MatchView view_ = view::view_of(scene_.opened, scene_.state, scene_.state_age);
  Canvas canvas_{look_};
};

}  // namespace

std::string draw(const Scene& scene, const Look& look, std::vector<Square>* squares) {
  std::vector<Square> unwanted;
  return Painter(scene, look).draw(squares != nullptr ? *squares : unwanted);
}

}  // namespace ttt::cli
