// The names that people know a machine's words by: labels, and lines of source.
#pragma once

#include <map>
#include <optional>

#include "lc2/assembler.hpp"
#include "lc2/disassembler.hpp"
#include "lc2/machine.hpp"

namespace lc2::debugger {

class SourceMap {
 public:
  struct File {
    std::string name;
    std::vector<std::string> lines;

    bool is_system() const { return name.starts_with("system/"); }
  };

  struct Line {
    const File* file;
    std::size_t number;  // From 1.

    bool operator==(const Line&) const = default;
  };

  SourceMap() = default;
  SourceMap(const SourceMap&) = delete;
  SourceMap& operator=(const SourceMap&) = delete;

  // In the order that they are loaded, so the later wins an address or a name. A program that has
  // no source is given that of a bundled one with the same words.
  void add(const Assembly& assembly);

  const Symbols& symbols() const { return symbols_; }
  const LabelsByAddress& labels() const { return labels_; }
  std::string name_of(Word address) const;  // Its label, or else as in x3000.
  std::optional<Line> line_of(Word address) const;
  std::optional<Word> last_word_of_program() const;

  // A label, in any letter case if that is not ambiguous, LABEL+N, a number or FILE:LINE. Throws
  // std::invalid_argument, as does the next.
  Word address_of(std::string_view where) const;
  // The first word on that line or after it.
  Word address_of(Line line) const;

 private:
  Word find_label(std::string_view name) const;
  const File& find_file(std::string_view name) const;

  Symbols symbols_;
  LabelsByAddress labels_;
  std::map<std::string, File> files_;
  std::map<Word, Line> lines_;
};

// As the assembler takes one, or 'c' for a character. Nothing, if it is no number that fits a word.
std::optional<Word> parse_word(std::string_view text);

// As in "SUM = x002A (42)", with a line for each.
std::string describe_word(std::string_view name, Word value);
std::string describe_registers(const Registers& registers);
std::string describe_memory(const Machine& machine, Word first, std::size_t count,
                            const SourceMap& source);
std::string describe_condition(std::uint8_t condition);

}  // namespace lc2::debugger
