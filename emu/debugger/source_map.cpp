#include "lc2/debugger/source_map.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include <fmt/format.h>

#include "lc2/programs.hpp"
#include "lc2/text.hpp"

namespace lc2::debugger {
namespace {

std::optional<Assembly> bundled_source_of(const Program& program) {
  static const std::vector<Assembly> all = [] {
    std::vector<Assembly> whole;
    for (const auto& [name, text] : bundled_sources()) {
      if (text.find(".ORIG") != std::string::npos)
        whole.push_back(assemble(text, name, bundled_sources(), Reach::kLibrary));
    }
    return whole;
  }();
  const auto found = std::ranges::find(all, program, &Assembly::program);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

void SourceMap::add(const Assembly& assembly) {
  const Program& program = assembly.program;
  if (assembly.texts.empty()) {
    if (const std::optional<Assembly> known = bundled_source_of(program)) return add(*known);
  }
  for (const auto& [name, address] : program.symbols) symbols_[name] = address;
  for (const auto& [address, name] : labels_by_address(program.symbols)) labels_[address] = name;

  std::vector<const File*> files;
  for (std::size_t at = 0; at < assembly.texts.size(); ++at) {
    const auto [file, is_new] = files_.try_emplace(assembly.files[at], File{assembly.files[at]});
    std::istringstream text(is_new ? assembly.texts[at] : "");
    for (std::string line; std::getline(text, line);) file->second.lines.push_back(std::move(line));
    files.push_back(&file->second);
  }
  for (std::size_t at = 0; at < program.words.size(); ++at) {
    const auto address = static_cast<Word>(program.origin + at);
    lines_.erase(address);
    if (files.empty()) continue;
    const Line line{files[assembly.sources[at].file], assembly.sources[at].line};
    if (line.number <= line.file->lines.size()) lines_.emplace(address, line);
  }
}

std::string SourceMap::name_of(Word address) const {
  const auto label = labels_.find(address);
  return label != labels_.end() ? label->second : fmt::format("x{:04X}", address);
}

std::optional<SourceMap::Line> SourceMap::line_of(Word address) const {
  const auto found = lines_.find(address);
  return found == lines_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Word> SourceMap::last_word_of_program() const {
  const auto last = std::ranges::find_if(lines_.rbegin(), lines_.rend(), [](const auto& each) {
    return !each.second.file->is_system();
  });
  return last == lines_.rend() ? std::nullopt : std::optional(last->first);
}

Word SourceMap::address_of(std::string_view where) const {
  if (const std::optional<Word> number = parse_word(where)) return *number;
  const std::size_t sign = where.find_last_of(":+-");
  const std::optional<Word> number = parse_word(where.substr(sign + 1));
  if (sign == std::string_view::npos || !number) return find_label(where);
  const std::string_view first = where.substr(0, sign);
  if (where[sign] == ':') return address_of(Line{&find_file(first), *number});
  return static_cast<Word>(address_of(first) + (where[sign] == '+' ? *number : -*number));
}

Word SourceMap::address_of(Line line) const {
  std::optional<std::pair<std::size_t, Word>> best;
  for (const auto& [address, each] : lines_) {
    const std::pair candidate(each.number, address);
    if (each.file == line.file && each.number >= line.number && (!best || candidate < best))
      best = candidate;
  }
  if (best) return best->second;
  throw std::invalid_argument(
      fmt::format("{} has no code from line {} on", line.file->name, line.number));
}

Word SourceMap::find_label(std::string_view name) const {
  if (const auto exact = symbols_.find(name); exact != symbols_.end()) return exact->second;
  const auto is_alike = [lower = to_lower(name)](const auto& each) {
    return to_lower(each.first) == lower;
  };
  if (std::ranges::count_if(symbols_, is_alike) == 1)
    return std::ranges::find_if(symbols_, is_alike)->second;

  std::vector<std::string_view> names;
  names.reserve(symbols_.size());
  for (const auto& [each, address] : symbols_) names.push_back(each);
  const auto meant = closest_word(name, names);
  throw std::invalid_argument(fmt::format("'{:.60}' is neither a label nor an address{}", name,
                                          meant ? fmt::format("; did you mean {}?", *meant) : ""));
}

// By its whole name, or else by the end of it. The user's files are likelier than the trap
// routines.
const SourceMap::File& SourceMap::find_file(std::string_view name) const {
  const File* best = nullptr;
  for (const auto& [whole, file] : files_) {
    if (whole == name) return file;
    const bool fits = to_lower('/' + whole).ends_with('/' + to_lower(name));
    if (fits && (best == nullptr || best->is_system())) best = &file;
  }
  if (best != nullptr) return *best;
  throw std::invalid_argument(fmt::format("no source file is called '{:.60}'", name));
}

std::optional<Word> parse_word(std::string_view text) {
  if (text.size() == 3 && text.front() == '\'' && text.back() == '\'')
    return static_cast<unsigned char>(text[1]);
  const std::optional<std::int64_t> number = parse_number(text);
  return number && *number >= -0x8000 && *number <= 0xFFFF
             ? std::optional(static_cast<Word>(*number))
             : std::nullopt;
}

std::string describe_word(std::string_view name, Word value) {
  return fmt::format("{} = x{:04X} ({})\n", name, value, static_cast<std::int16_t>(value));
}

std::string describe_memory(const Machine& machine, Word first, std::size_t count,
                            const SourceMap& source) {
  const std::vector<Word> words = machine.peek(first, count);
  std::string text;
  for (const Word word : words) text += describe_word(source.name_of(first++), word);
  return text;
}

std::string describe_condition(std::uint8_t condition) {
  std::string letters;
  for (const auto& [bit, letter] : {std::pair{kNegative, 'N'}, {kZero, 'Z'}, {kPositive, 'P'}}) {
    if ((condition & bit) != 0) letters += letter;
  }
  return fmt::format("CC = {}\n", letters.empty() ? "-" : letters);
}

std::string describe_registers(const Registers& registers) {
  std::string text;
  for (std::size_t at = 0; at < registers.r.size(); ++at)
    text += describe_word(fmt::format("R{}", at), registers.r[at]);
  return text + describe_word("PC", registers.pc) + describe_condition(registers.condition);
}

}  // namespace lc2::debugger
