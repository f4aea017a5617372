#include "cli/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "lc2/text.hpp"

namespace ttt::cli {

std::string to_columns(const Table& table) {
  const auto shown = [](const Cell& cell) {
    return cell.text.empty() ? "-" : lc2::printable(cell.text);
  };
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t at = 0; at < row.size(); ++at)
      widths[at] = std::max(widths[at], columns_of(shown(row[at])));
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t at = 0; at + 1 < row.size(); ++at)
      text += fmt::format("{:<{}}  ", shown(row[at]), widths[at]);
    text += shown(row.back()) + '\n';
  }
  return text;
}

std::string to_csv(const Table& table) {
  std::string text =
      "\xEF\xBB\xBF";  // Without the byte order mark, Excel would not read it as UTF-8.
  for (const auto& row : table) {
    for (const Cell& cell : row) {
      const bool needs_guard = !cell.is_number && !cell.text.empty() && &row != table.data();
      text += needs_guard ? lc2::csv_cell(cell.text) : cell.text;
      text += &cell == &row.back() ? "\r\n" : ",";
    }
  }
  return text;
}

}  // namespace ttt::cli
