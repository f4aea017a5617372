#include "lc2/program_file.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "source.hpp"

namespace lc2 {
namespace {

[[noreturn]] void reject(const std::filesystem::path& file, std::string_view why) {
  throw std::runtime_error(fmt::format("cannot load {}: {}", printable(file.native()), why));
}

std::vector<Word> read_big_endian(std::string_view bytes) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::vector<Word> words;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    words.push_back(static_cast<Word>(byte(at) << 8 | byte(at + 1)));
  }
  return words;
}

// People group digits with spaces, and add comments.
std::string digits_of(std::string_view line) {
  line = line.substr(0, std::min(line.find(';'), line.find("//")));
  std::string digits;
  while (!line.empty()) {
    const std::size_t blank = leading_blank(line);
    if (blank == 0) digits += line.front();
    line.remove_prefix(std::max<std::size_t>(blank, 1));
  }
  return digits;
}

std::vector<Word> read_lines(const SourceFile& file, bool is_hex) {
  if (const auto why = why_not_plain_text(file.text)) reject(file.path, *why);
  const std::size_t width = is_hex ? 4 : 16;
  std::vector<Word> words;
  Report report;
  for (Place place{.file = &file}; place.offset < file.text.size(); ++place.line) {
    std::string_view line = std::string_view(file.text).substr(place.offset);
    line = line.substr(0, line.find('\n'));
    if (const std::string digits = digits_of(line); !digits.empty()) {
      const char* end = digits.data() + digits.size();
      if (digits.size() != width ||
          std::from_chars(digits.data(), end, words.emplace_back(), is_hex ? 16 : 2).ptr != end) {
        report.error(place, fmt::format("expected {} {} digits", width, is_hex ? "hex" : "binary"));
      }
    }
    place.offset += line.size() + 1;
  }
  if (report.has_errors()) throw SourceError(render(report.in_source_order()));
  return words;
}

void append_word(std::string& bytes, Word word, WordFormat format) {
  switch (format) {
    case WordFormat::kObject:
      bytes += {static_cast<char>(word >> 8), static_cast<char>(word)};
      break;
    case WordFormat::kHex: bytes += fmt::format("{:04X}\n", word); break;
    case WordFormat::kBinary: bytes += fmt::format("{:016b}\n", word); break;
  }
}

Assembly assembled(std::string_view bytes, const std::filesystem::path& file,
                   const Library& library, Reach reach) {
  Assembly assembly = assemble(bytes, file, library, reach);
  if (assembly.has_errors()) throw SourceError(render(assembly.diagnostics));
  return assembly;
}

bool is_program_ending(const std::filesystem::path& ending) {
  const std::string lower = to_lower(ending.native());
  return lower == ".asm" || lower == ".obj" || lower == ".hex" || lower == ".bin";
}

// A wrong ending is a better complaint than a missing file, so that is read last.
Assembly load_by_ending(const auto& read, const std::filesystem::path& file, const Library& library,
                        Reach reach) {
  const auto load = [&](WordFormat format) {
    return Assembly{.program = parse_words(read(), format, file)};
  };
  const std::string ending = to_lower(file.extension().native());
  if (ending == ".asm") return assembled(read(), file, library, reach);
  if (ending == ".obj") return load(WordFormat::kObject);
  if (ending == ".hex") return load(WordFormat::kHex);
  if (ending == ".bin") return load(WordFormat::kBinary);
  if (const std::filesystem::path shorter = file.stem(); is_program_ending(shorter.extension())) {
    reject(file, fmt::format("its name ends in {}; rename it to {}",
                             printable(file.extension().native()), printable(shorter.native())));
  }
  reject(file,
         "a program is an .asm, .obj, .hex or .bin file, or the name of a bundled one, such as "
         "classic");
}

}  // namespace

std::string format_words(const Program& program, WordFormat format) {
  std::string bytes;
  append_word(bytes, program.origin, format);
  for (const Word word : program.words) append_word(bytes, word, format);
  return bytes;
}

Program parse_words(std::string_view bytes, WordFormat format, const std::filesystem::path& file) {
  if (format == WordFormat::kObject && bytes.size() % 2 != 0) {
    reject(file, "it is truncated in the middle of a word; assemble or copy it again");
  }
  const std::vector<Word> words =
      format == WordFormat::kObject
          ? read_big_endian(bytes)
          : read_lines({.path = file, .text = decode_text(bytes)}, format == WordFormat::kHex);
  if (words.size() < 2) {
    reject(file, "it is empty or truncated: a program is an origin and at least one word");
  }
  Program program{.origin = words.front(), .words = {words.begin() + 1, words.end()}};
  if (program.origin + program.words.size() > kMemoryWords) {
    reject(file, fmt::format("{} words from x{:04X} run past the end of memory",
                             program.words.size(), program.origin));
  }
  return program;
}

Assembly assemble_file(const std::filesystem::path& file, const Library& library, Reach reach) {
  if (to_lower(file.extension().native()) == ".obj") {
    reject(file, "it is already assembled; 'lc2 run' and 'lc2 dis' take it");
  }
  return assembled(read_file(file), file, library, reach);
}

Assembly load_program(const std::filesystem::path& file, const Library& library, Reach reach) {
  return load_by_ending([&] { return read_file(file); }, file, library, reach);
}

Assembly parse_program(std::string_view bytes, const std::filesystem::path& file,
                       const Library& library, Reach reach) {
  return load_by_ending([&] { return bytes; }, file, library, reach);
}

}  // namespace lc2
