#include "cli/event_scene.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "lc2/text.hpp"
#include "lc2/times.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

constexpr std::size_t kFewestStandings = 5;

std::string progress_of(const v1::Event& event, std::chrono::milliseconds time_left) {
  const std::string entered = fmt::format("{} entered", event.entrants());
  if (event.phase() == v1::PHASE_WAITING) return entered + ", not yet started";
  const std::string played = fmt::format("{}, {} played", entered, event.games_played());
  if (event.phase() == v1::PHASE_FINISHED) return played + ", finished";
  if (event.arena_ms() == 0) return fmt::format("{}, {} to go", played, event.games_left());
  const std::int64_t seconds =
      std::max<std::int64_t>(std::chrono::ceil<std::chrono::seconds>(time_left).count(), 0);
  return fmt::format("{}, {}:{:02} left", played, seconds / 60, seconds % 60);
}

// The viewer's own row is always among them. A narrow window leaves out all numbers but the points.
void add_standings(Canvas& canvas, const EventScene& scene, const Look& look, std::size_t most) {
  const bool is_wide = look.columns >= 56;
  const std::size_t name_columns =
      std::clamp<std::size_t>(look.columns, 24, 68) - (is_wide ? 35 : 16);
  const auto line_of = [&](auto rank, const std::string& name, const std::string& tag, auto points,
                           const std::string& rest) {
    return fmt::format("{:>3} {:<{}} {:<5} {:>4}{}", rank, name, name_columns, tag, points,
                       is_wide ? rest : "");
  };
  canvas.add(canvas.styled(line_of("", "name", "tag", "pts", "   W   D   L"), kFaint));
  std::vector<v1::Standing> rows(scene.event.standings().begin(), scene.event.standings().end());
  rows.resize(std::min(rows.size(), most));
  const v1::Standing& own = scene.place.standing();
  if (own.rank() > rows.size() && !rows.empty() &&
      std::ranges::count(rows, own.tag(), &v1::Standing::tag) == 0)
    rows.back() = own;
  for (const v1::Standing& row : rows) {
    const std::string line =
        line_of(row.rank(), view::labelled(row.name(), row.bot(), name_columns),
                lc2::printable(row.tag()), row.points(),
                fmt::format(" {:>3} {:>3} {:>3}{}", row.wins(), row.draws(), row.losses(),
                            row.paused() ? " paused" : ""));
    canvas.add(row.tag() == own.tag() ? canvas.styled(line, kUrgent) : line);
  }
}

}  // namespace

std::string draw(const EventScene& scene, const Look& look) {
  Canvas canvas(look);
  canvas.add(canvas.styled(title_of(scene.event), kBold));
  canvas.add_text(terms_of(scene.event), kFaint);
  canvas.add_text(progress_of(scene.event, scene.time_left), "");

  Canvas footer(look);
  footer.add_text(scene.status, kBold);
  for (const std::string& command : scene.commands) {
    Canvas longer = footer;
    longer.add_copyable(command);
    if (canvas.rows() + 4 + kFewestStandings + longer.rows() <= look.rows) footer = longer;
  }
  footer.add_hints(scene.keys);

  const std::size_t used = canvas.rows() + 3 + footer.rows();
  if (used < look.rows) {
    canvas.add("");
    add_standings(canvas, scene, look, look.rows - used);
    canvas.add("");
  }
  canvas.add(footer);
  return canvas.bytes();
}

std::string title_of(const v1::Event& event) {
  if (!event.title().empty()) return lc2::printable(event.title());
  return lc2::printable(event.game()) + (event.arena_ms() > 0 ? " arena" : " round robin");
}

std::string terms_of(const v1::Event& event) {
  const std::string format =
      event.arena_ms() > 0
          ? lc2::format_time(std::chrono::milliseconds(event.arena_ms())) + " arena"
          : "round robin";
  return fmt::format("{}, {}{}", lc2::printable(event.game()), format,
                     event.has_clock() ? ", clock " + format_clock(event.clock()) : "");
}

std::string describe_place(const v1::Standing& own, const v1::Event& event) {
  const auto shown = std::ranges::find(event.standings(), own.tag(), &v1::Standing::tag);
  const v1::Standing& latest = shown != event.standings().end() ? *shown : own;
  return fmt::format("Place {} of {}, with {} point{}.", latest.rank(),
                     std::max(event.entrants(), latest.rank()), latest.points(),
                     latest.points() == 1 ? "" : "s");
}

Table table_of_standings(const v1::Event& event) {
  Table table{{"RANK", "NAME", "TAG", "POINTS", "WINS", "DRAWS", "LOSSES"}};
  for (const v1::Standing& row : event.standings()) {
    table.push_back({row.rank(), view::labelled(row.name(), row.bot()), row.tag(), row.points(),
                     row.wins(), row.draws(), row.losses()});
  }
  return table;
}

}  // namespace ttt::cli
