// Compares what a solution printed with what the assignment asks for. It reads loosely first, so
// that the right thing in the wrong words is told apart from the wrong thing.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lc2/board.hpp"

namespace lc2::grader {

inline constexpr std::string_view kInvalid = "Invalid input";
inline constexpr std::string_view kOccupied = "Space occupied";

std::string_view outcome_text(rules::Standing standing);  // Empty while in progress.

struct Expectation {
  const rules::Board& board;  // Any board that is drawn must be this one.
  bool needs_board = false;
  std::string_view message;
  bool needs_prompt = false;
  std::optional<char> echo;  // Allowed, never needed.
  bool allows_anything_else = false;
};

struct Mismatch {
  enum class Part { kBoard, kMessage, kPrompt, kExtra, kRunOn };

  Part part;
  bool is_wording;
  std::string expected;
  std::string actual;
  std::optional<std::size_t> offset;  // In the text, where there is something to point at.
};

// Extra text, and an answer that runs on from the prompt's line, are listed too, but are no faults.
std::vector<Mismatch> compare(const Expectation& expectation, std::string_view printed);

// All that is expected, as one text.
std::string describe(const Expectation& expectation);

}  // namespace lc2::grader
