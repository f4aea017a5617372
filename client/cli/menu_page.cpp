#include "cli/menu_page.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

constexpr std::size_t kRowsForDetail = 2;

Canvas footer_of(const MenuPage& page, const Look& look) {
  Canvas footer(look);
  if (page.question) {
    footer.add_copyable(fmt::format("{}: {}_", page.question->prompt, page.question->typed));
    footer.add_hints(std::to_array<std::string>({"Ctrl-U clears", "Enter when done"}));
    return footer;
  }
  for (const std::string& line : page.copyable) footer.add_copyable(line);
  if (!page.notice.empty()) {
    footer.add_text(page.notice, kWarning);
  } else if (!std::ranges::all_of(page.items, &std::string::empty, &MenuItem::detail)) {
    // Its height is fixed, so that the list does not jump as the selection moves.
    footer.add_text(page.items[page.selected].detail, kFaint);
    footer.set_rows(kRowsForDetail);
  }
  footer.add_text("A key, arrows and Enter, or a click", kFaint);
  return footer;
}

}  // namespace

DrawnMenu draw(const MenuPage& page, const Look& look) {
  const Canvas footer = footer_of(page, look);
  const std::size_t count = page.items.size();
  const std::size_t room = look.rows - std::min(look.rows, 1 + footer.rows());
  const auto groups =
      static_cast<std::size_t>(std::ranges::count_if(page.items, &MenuItem::starts_group));
  const bool is_spaced = count + groups + 1 <= room;
  const std::size_t shown = std::min(count, room);
  const std::size_t first =
      std::min(page.selected - std::min(page.selected, shown / 2), count - shown);

  DrawnMenu drawn;
  Canvas canvas(look);
  std::string title = canvas.styled(lc2::printable(page.title), kBold);
  if (shown < count && shown > 0)
    title += canvas.styled(fmt::format("  {}-{} of {}", first + 1, first + shown, count), kFaint);
  if (footer.rows() < look.rows) canvas.add(title);
  for (std::size_t at = first; at < first + shown; ++at) {
    const MenuItem& item = page.items[at];
    if (item.starts_group && is_spaced) canvas.add("");
    drawn.item_in_row[canvas.rows()] = at;
    const std::string line =
        fmt::format("{} {}  {}", at == page.selected ? '>' : ' ', item.key == '\0' ? ' ' : item.key,
                    lc2::printable(item.label));
    canvas.add(at == page.selected ? canvas.styled(line, kUrgent) : line);
  }
  if (is_spaced) canvas.add("");
  canvas.add(footer);
  drawn.bytes = canvas.bytes();
  return drawn;
}

}  // namespace ttt::cli
