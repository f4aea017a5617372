// A player as someone names it on a command line: a bundled player's level, the file of an LC-2
// program, or `exec:COMMAND`.
#pragma once

#include <vector>

#include "lc2/players/thought.hpp"

namespace lc2::players {

class NamedPlayer {
 public:
  enum class Kind : std::uint8_t { kBundled, kFile, kCommand };

  // This reads no file.
  static Kind kind_of(std::string_view text);

  // Assembles a file. Throws SourceError or std::runtime_error.
  explicit NamedPlayer(std::string text);

  const std::string& text() const { return text_; }
  // Empty unless it is a command.
  const std::vector<std::string>& command() const { return command_; }
  // Null for a command. Throws std::runtime_error if that game has no such bundled player.
  ProgramPtr program_for(std::string_view game) const;

 private:
  std::string text_;
  std::vector<std::string> command_;
  ProgramPtr program_;
};

}  // namespace lc2::players
