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
      std::erase_if(squares, [&](const Square& earlier) { return earlier.keys[0] == line[at]; });
      squares.push_back({{line[at]}, top + row, left + at});
    }
  }
  return squares;
}

std::optional<std::string> square_clicked(std::span<const Square> squares,
                                          const lc2::KeyPress& click) {
  for (const bool is_near_enough : {false, true}) {
    for (const Square& each : squares) {
      const int across = std::abs(offset(each.column, click.column));
      const int down = std::abs(offset(each.row, click.row));
      if (across <= 1 && down <= (is_near_enough && each.has_room_around ? 1 : 0)) return each.keys;
    }
  }
  return std::nullopt;
}

std::optional<std::string> square_beyond(std::span<const Square> squares,
                                         std::optional<std::string> from,
                                         lc2::KeyPress::Kind arrow) {
  using enum lc2::KeyPress::Kind;
  if (squares.empty()) return std::nullopt;
  const auto start = std::ranges::find(squares, from.value_or(""), &Square::keys);
  if (start == squares.end()) return squares[squares.size() / 2].keys;
  const bool is_sideways = arrow == kLeft || arrow == kRight;
  int least = INT_MAX;
  for (const Square& each : squares) {
    const int down = offset(start->row, each.row);
    const int across = offset(start->column, each.column);
    const int ahead = (is_sideways ? across : down) * (arrow == kLeft || arrow == kUp ? -1 : 1);
    const int distance = ahead + 3 * std::abs(is_sideways ? down : across);
    if (ahead <= 0 || distance >= least) continue;
    least = distance;
    from = each.keys;
  }
  return from;
}

}  // namespace ttt::cli
