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
constexpr std::size_t kRowsForASmallBoard = 4;

using Emphasis = BoardMarks::Emphasis;

// How a square stands out: by a style, or with no colour by the characters on each side.
struct Highlight {
  const char* style;
  char before;
  char after;
};

Highlight highlight_for(Emphasis emphasis) {
  switch (emphasis) {
    case Emphasis::kLastMove: return {";4", '(', ')'};
    case Emphasis::kWinningLine: return {";7", '*', '*'};
    case Emphasis::kWinningMove: return {";4;7", '{', '}'};
    case Emphasis::kNone: break;
  }
  return {"", ' ', ' '};
}

// The indexes of the three lines that show the latest board. None if it is not all in view.
std::vector<std::size_t> find_board_rows(std::span<const std::string> pane,
                                         std::string_view board) {
  std::vector<std::size_t> rows;
  std::string squares;
  for (std::size_t at = pane.size(); at-- > 0 && rows.size() < 3;) {
    if (const std::optional<std::string> row = read_board_row(pane[at])) {
      rows.insert(rows.begin(), at);
      squares.insert(0, *row);
    }
  }
  if (squares != board) rows.clear();
  return rows;
}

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
    const std::size_t free_rows = look_.rows - std::min(look_.rows, canvas_.rows() + below.rows());
    const bool has_rules = free_rows >= 2 + kRowsForABoard;
    if (has_rules) canvas_.add(rule(" LC-2 display "));
    // While there is only an invite to send, a sliver of the display would be clutter.
    if (!is_waiting() || free_rows >= kRowsForASmallBoard)
      squares = add_pane(std::max<std::size_t>(free_rows - (has_rules ? 2 : 0), 1));
    if (has_rules) canvas_.add(rule(""));
    canvas_.add(below);
    return canvas_.bytes();
  }

  std::string draw_help() {
    Canvas last(look_);
    last.add_text("Any key goes back to the match", kBold);
    const auto add_if_it_fits = [&](const auto& add) {
      Canvas longer = canvas_;
      add(longer);
      if (longer.rows() + last.rows() <= look_.rows) canvas_ = longer;
    };
    for (const std::string& warning : scene_.warnings)
      add_if_it_fits([&](Canvas& canvas) { canvas.add_text(warning, kWarning); });
    for (const std::string& command : scene_.commands)
      add_if_it_fits([&](Canvas& canvas) { canvas.add_copyable(command); });
    for (std::size_t at = 0; at + 1 < scene_.keys.size(); ++at)
      add_if_it_fits([&](Canvas& canvas) { canvas.add_text(scene_.keys[at], kFaint); });
    canvas_.add(last);
    return canvas_.bytes();
  }

 private:
  bool is_waiting() const { return scene_.state.phase() == v1::PHASE_WAITING; }

  Canvas footer() const {
    Canvas footer(look_);
    footer.add_text(scene_.status, scene_.is_urgent ? kUrgent : kBold);
    for (const std::string& command : scene_.commands) {
      Canvas longer = footer;
      longer.add_copyable(command);
      if (is_waiting() && canvas_.rows() + longer.rows() < look_.rows) footer = longer;
    }
    footer.add_hints(scene_.keys);
    return footer;
  }

  std::vector<Square> add_pane(std::size_t most_rows) {
    std::vector<std::string> pane =
        scene_.display.view(std::max<std::size_t>(look_.columns, 4) - 3, most_rows);
    pane.resize(std::max(pane.size(), std::min(kUsualPaneRows, most_rows)));
    const std::vector<Square> squares = find_squares(pane, canvas_.rows(), kIndent);
    const auto marked = std::ranges::find(squares, scene_.marked.value_or('\0'), &Square::key);
    const std::vector<std::size_t> rows = find_board_rows(pane, scene_.display.marks().board());
    for (std::size_t at = 0; at < pane.size(); ++at) {
      std::string line = std::string(kIndent, ' ') + pane[at] + ' ';
      if (marked != squares.end() && marked->row == canvas_.rows())
        line.replace(marked->column - 1, 3, {'[', marked->key, ']'});
      const auto row = std::ranges::find(rows, at);
      canvas_.add(row == rows.end() ? with_marks(line) : board_row(line, row - rows.begin()));
    }
    return squares;
  }

  std::string board_row(std::string_view line, std::size_t row) const {
    std::string shown;
    std::size_t done = 0;
    for (std::size_t at = 0; at < kColumnsOfSquares.size(); ++at) {
      const Emphasis emphasis = scene_.display.marks().emphasis_of(3 * row + at);
      if (emphasis == Emphasis::kNone) continue;
      const std::size_t column = kIndent + kColumnsOfSquares[at];
      const auto [style, before, after] = highlight_for(emphasis);
      const char letter = line[column];
      shown += with_marks(line.substr(done, column - 1 - done));
      shown += look_.has_colour ? styled(std::string{' ', letter, ' '},
                                         (std::string(colour_of(letter)) + style).c_str())
                                : std::string{before, letter, after};
      done = column + 2;
    }
    return shown + with_marks(line.substr(done));
  }

  std::string styled(std::string_view text, const char* style) const {
    return canvas_.styled(text, style);
  }

  static const char* colour_of(char letter) { return letter == 'O' ? "1;36" : "1;31"; }
  std::string mark(char letter) const { return styled({&letter, 1}, colour_of(letter)); }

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

  // In a narrow window the match's ID gives way, since help has it too.
  std::string heading() const {
    if (scene_.opened.match().empty()) return styled("ttt", kBold);
    const std::string game = lc2::printable(scene_.opened.game());
    const std::string id = "  match " + lc2::printable(scene_.opened.match());
    std::string news;
    if (const std::uint32_t count = scene_.state.spectators())
      news += fmt::format("  {} watching", count);
    if (!view_.draws.empty()) news += "  " + view_.draws;
    return styled(game, kBold) + (columns_of(game + id + news) <= look_.columns ? id : "") + news;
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
  if (scene.shows_help) return Painter(scene, look).draw_help();
  std::vector<Square> unwanted;
  return Painter(scene, look).draw(squares != nullptr ? *squares : unwanted);
}

}  // namespace ttt::cli
