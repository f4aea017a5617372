#include "cli/board_accents.hpp"

#include <algorithm>
#include <cctype>

namespace ttt::cli {
namespace {

bool is_spacing(char shown) {
  return std::string_view(" [](){}*").find(shown) != std::string_view::npos;
}

bool stands_alone(std::string_view line, std::size_t at) {
  const auto is_in_word = [&](std::size_t beside) {
    return beside < line.size() && std::isalnum(line[beside]) != 0;
  };
  return !is_in_word(at - 1) && !is_in_word(at + 1);
}

// One board of solo shows the player's move and the computer's reply, and only the reply is news.
// More changes than that are no move at all.
std::vector<std::size_t> last_move_of(const BoardReader& reader) {
  std::vector<std::size_t> cells = reader.last_move();
  if (&reader.board() != usual_board().get()) return cells;
  if (cells.size() == 2) std::erase_if(cells, [&](auto at) { return reader.cells()[at] == 'O'; });
  if (cells.size() > 1) cells.clear();
  return cells;
}

}  // namespace

std::shared_ptr<const Board> usual_board() {
  static const auto board = [] {
    v1::Board usual;
    for (int line = 0; line < 3; ++line) usual.add_picture(" ? | ? | ?");
    usual.set_marks("XO#");
    usual.set_line_length(3);
    return std::make_shared<const Board>(usual);
  }();
  return board;
}

const char* colour_of(char mark) {
  return mark == 'O' || mark == 'o' ? "1;36" : "1;31";
}

AccentedLines::AccentedLines(std::vector<std::string> lines, std::size_t indent, bool has_colour)
    : lines_(std::move(lines)), indent_(indent), has_colour_(has_colour) {
  for (const std::string& line : lines_) {
    std::vector<std::string>& styles = styles_.emplace_back(line.size());
    for (std::size_t at = 0; (at = line.find_first_of("XO#", at)) != std::string::npos; ++at) {
      if (stands_alone(line, at)) styles[at] = colour_of(line[at]);
    }
  }
}

// The line that shows each line of the picture.
std::vector<std::size_t> AccentedLines::find_board(const BoardReader& reader) const {
  const Board& board = reader.board();
  std::vector<std::size_t> found(board.line_count());
  std::size_t missing = reader.cells().empty() ? 0 : found.size();
  for (std::size_t at = lines_.size(); at-- > 0 && missing > 0;) {
    if (board.fits(missing - 1, std::string_view(lines_[at]).substr(indent_)))
      found[--missing] = at;
  }
  const auto shown_at = [&](const Board::Place& cell) {
    return lines_[found[cell.line]][indent_ + cell.column];
  };
  if (reader.cells().empty() || missing > 0 ||
      !std::ranges::equal(board.cells(), reader.cells(), {}, shown_at)) {
    found.clear();
  }
  return found;
}

std::vector<Square> AccentedLines::show_board(const BoardReader& reader, std::size_t top) {
  const std::vector<std::size_t> found = find_board(reader);
  if (found.empty()) return {};
  const Board& board = reader.board();
  const std::vector<std::size_t> last_move = last_move_of(reader);
  const std::vector<std::size_t> winning = reader.winning_line();
  const auto has = [](const auto& all, std::size_t one) {
    return std::ranges::count(all, one) > 0;
  };

  const bool is_spaced_out = std::ranges::adjacent_find(found, [](auto one, auto next) {
                               return next - one < 3;
                             }) == found.end();

  std::vector<Square> squares;
  for (std::size_t at = 0; at < board.cells().size(); ++at) {
    const Board::Place& cell = board.cells()[at];
    const std::size_t line = found[cell.line];
    const std::size_t column = indent_ + cell.column;
    const bool is_taken = board.is_mark(reader.cells()[at]);
    if (reader.is_playable(at))
      squares.push_back({reader.keys_for(at), top + line, column, is_spaced_out});
    if (cell.group && reader.is_playable(at)) styles_[line][column] = kUrgent;
    if (cell.group && !is_taken && board.is_mark(reader.groups()[*cell.group]))
      styles_[line][column] = colour_of(reader.groups()[*cell.group]);
    const bool is_winners = !cell.group || reader.cells()[at] == reader.groups()[*cell.group];
    accent(line, column, has(last_move, at), is_winners && has(winning, cell.group.value_or(at)));
  }
  for (std::size_t at = 0; at < board.groups().size(); ++at) {
    const Board::Place& group = board.groups()[at];
    accent(found[group.line], indent_ + group.column, false, has(winning, at));
  }
  return squares;
}

void AccentedLines::accent(std::size_t line, std::size_t column, bool is_last_move,
                           bool is_winning) {
  if (!is_last_move && !is_winning) return;
  Accent chosen{";4;7", '{', '}'};
  if (!is_winning) chosen = {";4", '(', ')'};
  if (!is_last_move) chosen = {";7", '*', '*'};
  if (!has_colour_) return flank(line, column, chosen.before, chosen.after);
  flank(line, column, ' ', ' ');
  const std::string style = std::string(colour_of(lines_[line][column])) + chosen.style;
  for (const std::size_t at : {column - 1, column, column + 1}) {
    if (at == column || lines_[line][at] == ' ') styles_[line][at] = style;
  }
}

void AccentedLines::point_at(std::size_t line, std::size_t column) {
  std::string& text = lines_[line];
  flank(line, column, '[', ']');
  // Squares that touch leave no room for brackets.
  if (text[column - 1] != '[' && text[column + 1] != ']') styles_[line][column] = "7";
}

void AccentedLines::flank(std::size_t line, std::size_t column, char before, char after) {
  std::string& text = lines_[line];
  if (is_spacing(text[column - 1])) text[column - 1] = before;
  if (is_spacing(text[column + 1])) text[column + 1] = after;
}

void AccentedLines::add_to(Canvas& canvas) const {
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    const std::vector<std::string>& styles = styles_[line];
    std::string shown;
    for (std::size_t from = 0, to = 0; from < styles.size(); from = to) {
      while (to < styles.size() && styles[to] == styles[from]) ++to;
      const std::string run = lines_[line].substr(from, to - from);
      shown += styles[from].empty() ? run : canvas.styled(run, styles[from].c_str());
    }
    canvas.add(shown);
  }
}

}  // namespace ttt::cli
