// Programs on disk: assembly source, and the three formats that hold bare words, the origin first.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "lc2/assembler.hpp"

namespace lc2 {

enum class WordFormat {
  kObject,  // .obj: big-endian words
  kHex,     // .hex: four hex digits a line
  kBinary,  // .bin: sixteen binary digits a line
};

// A mistake at a line of a file. what() is the rendered diagnostics.
struct SourceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string format_words(const Program& program, WordFormat format);

// Throws std::runtime_error; `file` is for its message.
Program parse_words(std::string_view bytes, WordFormat format, const std::filesystem::path& file);

// Reads and assembles a file. Throws SourceError if it has errors; warnings are in the result.
Assembly assemble_file(const std::filesystem::path& file, const Library& library = {},
                       Reach reach = Reach::kAnywhere);

// Loads an .asm, .obj, .hex or .bin file, chosen by its ending. Throws std::runtime_error.
Assembly load_program(const std::filesystem::path& file, const Library& library = {},
                      Reach reach = Reach::kAnywhere);

// The same, given the file's contents.
Assembly parse_program(std::string_view bytes, const std::filesystem::path& file,
                       const Library& library, Reach reach);

}  // namespace lc2
