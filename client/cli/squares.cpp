#include "cli/squares.hpp"

#include <algorithm>
#include <cctype>

#include <climits>

namespace ttt::cli {
namespace {

int offset(std::size_t from, std::size_t to) {
  return static_cast<int>(to) - static_cast<int>(from);
}

}  // namespace

std::vector<Square> find_squares(std::span<const std::string> lines, std::size_t top,
                                 std::size_t left) {
  const auto is_word = [](unsigned char one, unsigned char next) {
    return std::isalnum(one) != 0 && std::isalnum(next) != 0;
  };
  std::vector<Square> squares;
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const std::string& line = lines[row];
    if (line.find('|') == std::string::npos ||
        std::ranges::adjacent_find(line, is_word) != line.end())
      continue;
    for (std::size_t at = 0; (at = line.find_first_of("123456789", at)) != std::string::npos;
         ++at) {
      std::erase_if(squares, [&](const Square& earlier) { return earlier.key == line[at]; });
      squares.push_back({line[at], top + row, left + at});
    }
  }
  return squares;
}

std::optional<char> square_clicked(std::span<const Square> squares, const lc2::KeyPress& click) {
  for (const int reach : {0, 1}) {  // Rows may be close together.
    for (const Square& each : squares) {
      if (std::abs(offset(each.row, click.row)) <= reach &&
          std::abs(offset(each.column, click.column)) <= 1)
        return each.key;
    }
  }
  return std::nullopt;
}

std::optional<char> square_beyond(std::span<const Square> squares, std::optional<char> from,
                                  lc2::KeyPress::Kind arrow) {
  using enum lc2::KeyPress::Kind;
  if (squares.empty()) return std::nullopt;
  const auto start = std::ranges::find(squares, from.value_or('\0'), &Square::key);
  if (start == squares.end()) return squares[squares.size() / 2].key;
  const bool is_sideways = arrow == kLeft || arrow == kRight;
  int least = INT_MAX;
  for (const Square& each : squares) {
    const int down = offset(start->row, each.row);
    const int across = offset(start->column, each.column);
    const int ahead = (is_sideways ? across : down) * (arrow == kLeft || arrow == kUp ? -1 : 1);
    const int distance = ahead + 3 * std::abs(is_sideways ? down : across);
    if (ahead <= 0 || distance >= least) continue;
    least = distance;
    from = each.key;
  }
  return from;
}

}  // namespace ttt::cli
