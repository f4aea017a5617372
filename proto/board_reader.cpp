#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

#include "ttt/board.hpp"
#include "ttt/names.hpp"

namespace ttt {
namespace {

constexpr std::size_t kLongestLineRead = 1'000;

// A game may draw some of a player's marks in lower case.
bool are_alike(unsigned char one, unsigned char other) {
  return std::toupper(one) == std::toupper(other);
}

std::string shown_at(std::span<const Board::Place> places, std::span<const std::string> lines) {
  std::string shown;
  for (const Board::Place& place : places) {
    const char byte = lines[place.line][place.column];
    shown += byte >= ' ' && byte <= '~' ? byte : '?';
  }
  return shown;
}

}  // namespace

void BoardReader::read(std::string_view display) {
  for (const char byte : display) {
    if (byte == '\n') take_line();
    if (byte == '\f') lines_.clear();
    if (byte == '\n' || byte == '\f') {
      line_.clear();
    } else if (byte != '\r' && line_.size() < kLongestLineRead) {
      line_ += byte;
    }
  }
}

void BoardReader::take_line() {
  const auto is_in_word = [](unsigned char byte) { return std::isalnum(byte) != 0; };
  if (!board_->fits(lines_.size(), line_)) {
    if (std::ranges::none_of(line_, is_in_word)) return;
    lines_.clear();
    if (!board_->fits(0, line_)) return;
  }
  lines_.push_back(line_);
  if (lines_.size() < board_->line_count()) return;
  take_board();
  lines_.clear();
}

void BoardReader::take_board() {
  groups_ = shown_at(board_->groups(), lines_);
  const std::string before = std::exchange(cells_, shown_at(board_->cells(), lines_));
  std::vector<std::size_t> marked;
  bool has_lost_a_mark = false;
  for (std::size_t at = 0; at < before.size(); ++at) {
    if (are_alike(before[at], cells_[at])) continue;
    if (board_->is_mark(cells_[at])) marked.push_back(at);
    has_lost_a_mark |= board_->is_mark(before[at]);
  }
  if (!marked.empty() && moves_.size() < kMostMovesKept) moves_.push_back(marked.back());
  if (!marked.empty() || has_lost_a_mark) last_move_ = std::move(marked);
}

std::vector<std::size_t> BoardReader::winning_line() const {
  constexpr std::array<std::pair<int, int>, 4> kDirections{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};
  const std::string& shown = groups_.empty() ? cells_ : groups_;
  const auto places = groups_.empty() ? board_->cells() : board_->groups();
  std::map<std::pair<int, int>, std::size_t> marks;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    if (board_->is_mark(shown[at])) marks[{places[at].x, places[at].y}] = at;
  }
  const std::size_t length = board_->description().line_length();
  std::set<std::size_t> winning;
  for (const auto& [start, first] : marks) {
    for (const auto& [across, down] : kDirections) {
      std::vector<std::size_t> line;
      for (auto [x, y] = start; line.size() < length; x += across, y += down) {
        const auto next = marks.find({x, y});
        if (next == marks.end() || !are_alike(shown[first], shown[next->second])) break;
        line.push_back(next->second);
      }
      if (line.size() == length) winning.insert(line.begin(), line.end());
    }
  }
  return {winning.begin(), winning.end()};
}

bool BoardReader::is_playable(std::size_t cell) const {
  return cell < cells_.size() &&
         board_->description().playable().find(cells_[cell]) != std::string::npos;
}

std::string BoardReader::keys_for(std::size_t cell) const {
  const std::string& keys = board_->cells()[cell].keys;
  if (keys.empty()) return {cells_.at(cell)};
  return boost::icontains(line_, board_->description().first_key_prompt()) ? keys : keys.substr(1);
}

std::string BoardReader::position_for(v1::Seat seat) const {
  std::string line = std::string(name_of(seat)) + ' ';
  for (std::size_t at = 0; at < cells_.size(); ++at) {
    const char free = is_playable(at) ? '.' : '-';
    line += board_->is_mark(cells_[at]) ? cells_[at] : free;
  }
  for (const std::size_t cell : moves_) line += ' ' + std::to_string(cell + 1);
  return line + '\n';
}

std::optional<BoardReader> reader_for(const v1::Rules& rules) try {
  return BoardReader(std::make_shared<const Board>(rules.board()));
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

}  // namespace ttt
