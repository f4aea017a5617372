#include "cli/scene.hpp"

#include <algorithm>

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
constexpr std::size_t kRowsForABoard = 13;  // With a message and a prompt below it.
constexpr std::size_t kRowsForASmallBoard = 4;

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
    if (!scene_.rules.empty())
      add_if_it_fits([&](Canvas& canvas) { canvas.add_text(scene_.rules, ""); });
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
    for (const std::string& extra : {scene_.rivalry, scene_.is_new ? scene_.rules : ""}) {
      if (extra.empty()) continue;
      Canvas longer = footer;
      longer.add_text(extra, "");
      if (canvas_.rows() + kRowsForABoard + longer.rows() < look_.rows) footer = longer;
    }
    footer.add_hints(scene_.keys);
    return footer;
  }

  std::vector<Square> add_pane(std::size_t most_rows) {
    std::vector<std::string> pane =
        scene_.display.view(std::max<std::size_t>(look_.columns, 4) - 3, most_rows);
    pane.resize(std::max(pane.size(), std::min(kUsualPaneRows, most_rows)));
    std::vector<Square> squares = find_squares(pane, canvas_.rows(), kIndent);
    for (std::string& line : pane) line.insert(0, kIndent, ' ').push_back(' ');
    AccentedLines lines(std::move(pane), kIndent, look_.has_colour);
    if (scene_.board != nullptr) {
      squares = lines.show_board(*scene_.board, canvas_.rows());
    } else {
      lines.show_board(scene_.display.as_usual_board(), canvas_.rows());
    }
    const auto marked = std::ranges::find(squares, scene_.marked.value_or(""), &Square::keys);
    if (marked != squares.end()) lines.point_at(marked->row - canvas_.rows(), marked->column);
    lines.add_to(canvas_);
    return squares;
  }

  std::string styled(std::string_view text, const char* style) const {
    return canvas_.styled(text, style);
  }

  std::string mark(char letter) const { return styled({&letter, 1}, colour_of(letter)); }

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

    const v1::Player& player = *find_player(scene_.state, seat);
    const std::string_view you = who->is_you ? " (you)" : "";
    const std::size_t room =
        std::max(look_.columns, kStartColumns + kClockColumns + 8) - kStartColumns - kClockColumns;
    std::string name = view::labelled(player.name(), player.bot(), room - you.size()).append(you);
    const std::string tag = " #" + lc2::printable(player.tag());
    if (player.has_tag() && columns_of(name + tag) <= room) name += tag;
    name = fmt::format("{:<{}}", name, std::min(room, kUsualNameColumns));
    std::string line = start + name;
    if (!who->clock.empty())
      line += "  " + (who->is_short_of_time ? styled(who->clock, kWarning) : who->clock);
    const std::size_t width = kStartColumns + columns_of(name) + who->clock.size() +
                              who->score.size() + who->note.size() + 6;
    if (width > look_.columns && !(who->score + who->note).empty())
      canvas_.add(std::exchange(line, "   "));
    if (!who->score.empty()) line += "  " + who->score;
    const char* style = scene_.state.phase() == v1::PHASE_PLAYING ? kWarning
                        : player.away()                           ? kFaint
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
