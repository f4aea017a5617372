// The LC-2 assembler. It takes the syntax of both original assemblers, and adds .INCLUDE and
// .PAGE. docs/lc2.md describes the language.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lc2/diagnostic.hpp"
#include "lc2/image.hpp"

namespace lc2 {

// Sources that `.INCLUDE` finds by name when no such file lies beside the program.
using Library = std::map<std::string, std::string>;

// Which files `.INCLUDE` may read. Only the first is safe for a stranger's program.
enum class Reach : std::uint8_t {
  kAnywhere,
  kOwnFolder,  // The outermost file's, and those within it, once links are resolved.
  kLibrary,    // None: a path is looked up in the library instead.
};

// Where a word of the program came from.
struct WordSource {
  std::size_t file = 0;  // Among the assembly's files.
  std::size_t line = 0;
  std::string text;  // The statement as a listing shows it, without its label.
};

struct Assembly {
  Program program;
  std::vector<WordSource> sources;      // One for each of the program's words.
  std::vector<std::string> files;       // The outermost first.
  std::vector<Diagnostic> diagnostics;  // In the order of the source.
  std::vector<std::string> texts;       // One for each of the files, as `decode_text` gives it.

  bool has_errors() const;
};

// `bytes` are the contents of `file`, in any encoding that an editor saves.
Assembly assemble(std::string_view bytes, const std::filesystem::path& file = "source",
                  const Library& library = {}, Reach reach = Reach::kAnywhere);

// One number, in any of the forms that the assembler takes.
std::optional<std::int64_t> parse_number(std::string_view text);

// The contents of a .lst and a .sym file.
std::string format_listing(const Assembly& assembly);
std::string format_symbols(const Symbols& symbols);

}  // namespace lc2
