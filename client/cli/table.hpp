// A list as people read it, or as a spreadsheet does.
#pragma once

#include <concepts>
#include <string>
#include <vector>

namespace ttt::cli {

// Cells convert implicitly, so that a row can be written as a list of values.
struct Cell {
  Cell(std::string words) : text(std::move(words)) {}
  Cell(const char* words) : text(words) {}
  Cell(std::integral auto number) : text(std::to_string(number)), is_number(true) {}

  std::string text;
  bool is_number = false;
};

using Table = std::vector<std::vector<Cell>>;  // The first row has the headings.

// In columns, with a dash for an empty cell.
std::string to_columns(const Table& table);
// A spreadsheet takes every cell that is not a number as text, and never as a formula.
std::string to_csv(const Table& table);

}  // namespace ttt::cli
