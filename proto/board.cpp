#include "ttt/board.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <stdexcept>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

namespace ttt {
namespace {

constexpr char kCell = '?';
constexpr char kGroup = '@';
constexpr char kAnything = '*';
constexpr std::size_t kLongestName = 20;

template <typename... Values>
void require(bool is_so, fmt::format_string<Values...> why, Values&&... values) {
  if (!is_so) throw std::invalid_argument(fmt::format(why, std::forward<Values>(values)...));
}

void check_text(std::string_view field, std::string_view text, std::size_t longest) {
  const auto is_plain = [](char byte) { return byte == '\n' || (byte >= ' ' && byte <= '~'); };
  require(std::ranges::all_of(text, is_plain), "the board's {} may have only ASCII", field);
  require(text.size() <= longest, "the board's {} may have at most {} characters", field, longest);
}

v1::Board tidied(v1::Board board) {
  require(board.picture_size() <= static_cast<int>(Board::kMostLines),
          "the board's picture may have at most {} lines", Board::kMostLines);
  for (std::string& line : *board.mutable_picture()) {
    check_text("picture", line, Board::kLongestLine);
    require(line.find('\n') == std::string::npos, "give each line of the board its own picture");
    require(line.find_first_of({kCell, kGroup}) != std::string::npos,
            "the board's picture has a line with no '?' or '@'; leave such lines out");
    line.erase(line.find_last_not_of(' ') + 1);
  }
  check_text("keys", board.keys(), 2 * Board::kMostCells * Board::kMostKeys);
  check_text("first_key_prompt", board.first_key_prompt(), Board::kLongestLine);
  const auto fill_in = [](std::string_view field, std::string& text, const char* usual,
                          std::size_t longest) {
    check_text(field, text, longest);
    if (text.empty()) text = usual;
  };
  fill_in("playable", *board.mutable_playable(), "123456789", Board::kLongestLine);
  fill_in("marks", *board.mutable_marks(), "XO", Board::kLongestLine);
  fill_in("cell_name", *board.mutable_cell_name(), "square", kLongestName);
  fill_in("group_name", *board.mutable_group_name(), "board", kLongestName);
  require(board.line_length() <= Board::kMostLines, "the board's line_length may be at most {}",
          Board::kMostLines);
  return board;
}

std::vector<Board::Place> places_of(char symbol, const v1::Board& board) {
  std::vector<Board::Place> places;
  std::set<std::size_t> lines;
  std::set<std::size_t> columns;
  for (int line = 0; line < board.picture_size(); ++line) {
    const std::string& text = board.picture(line);
    for (std::size_t at = 0; (at = text.find(symbol, at)) != std::string::npos; ++at) {
      places.push_back({static_cast<std::size_t>(line), at});
      lines.insert(line);
      columns.insert(at);
    }
  }
  for (Board::Place& place : places) {
    place.x = static_cast<int>(std::distance(columns.begin(), columns.find(place.column)));
    place.y = static_cast<int>(std::distance(lines.begin(), lines.find(place.line)));
  }
  return places;
}

}  // namespace

Board::Board(v1::Board description)
    : description_(tidied(std::move(description))),
      cells_(places_of(kCell, description_)),
      groups_(places_of(kGroup, description_)) {
  require(!cells_.empty(), "the board has no cells; draw each as '?' in its picture");
  require(cells_.size() <= kMostCells, "a board may have at most {} cells", kMostCells);
  for (const char shown : description_.playable()) {
    require(!is_mark(shown), "the board has '{}' both as playable and as a mark", shown);
  }
  const bool has_keys = !description_.keys().empty();
  require(has_keys || (groups_.empty() && description_.first_key_prompt().empty()),
          "a board with '@' or a first_key_prompt needs keys");
  if (has_keys) give_keys();
}

void Board::give_keys() {
  std::vector<std::string> words;
  boost::split(words, description_.keys(), boost::is_any_of(" "));
  std::erase(words, "");
  require(words.size() == cells_.size(), "the board's picture has {} cells, but it has keys for {}",
          cells_.size(), words.size());
  const std::size_t fewest = description_.first_key_prompt().empty() ? 1 : 2;
  std::set<char> first_keys;
  for (std::size_t at = 0; at < words.size(); ++at) {
    require(words[at].size() >= fewest && words[at].size() <= kMostKeys,
            "each cell of this board needs from {} to {} keys", fewest, kMostKeys);
    cells_[at].keys = words[at];
    first_keys.insert(words[at].front());
  }
  std::multimap<std::string, Place> by_keys;
  for (const Place& cell : cells_) by_keys.emplace(cell.keys, cell);
  std::ranges::transform(by_keys, cells_.begin(), [](const auto& each) { return each.second; });

  if (groups_.empty()) return;
  require(groups_.size() == first_keys.size(),
          "the board's picture has {} of '@', but its cells have {} different first keys",
          groups_.size(), first_keys.size());
  for (Place& cell : cells_)
    cell.group = std::distance(first_keys.begin(), first_keys.find(cell.keys.front()));
}

bool Board::fits(std::size_t line, std::string_view text) const {
  const std::string& picture = description_.picture(static_cast<int>(line));
  const bool allows_blanks = description_.playable().find(' ') != std::string::npos;
  return std::ranges::equal(picture, text.substr(0, picture.size()), [&](char wanted, char shown) {
    if (wanted == kCell) return shown != ' ' || allows_blanks;
    return wanted == shown || wanted == kGroup || wanted == kAnything;
  });
}

bool Board::is_mark(char shown) const {
  return std::ranges::any_of(description_.marks(), [shown](unsigned char mark) {
    return std::toupper(mark) == std::toupper(static_cast<unsigned char>(shown));
  });
}

std::string Board::all_keys() const {
  if (description_.keys().empty()) return description_.playable();
  return boost::erase_all_copy(description_.keys(), " ");
}

}  // namespace ttt
