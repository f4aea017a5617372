#include <map>

#include <fmt/format.h>

#include "lc2/assembler.hpp"

namespace lc2 {
namespace {

std::multimap<Word, std::string_view> by_address(const Symbols& symbols) {
  std::multimap<Word, std::string_view> names;
  for (const auto& [name, address] : symbols) names.emplace(address, name);
  return names;
}

std::string listing_line(Word address, Word word, std::size_t line, std::string_view label,
                         std::string_view text) {
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  return fmt::format("({0:04X}) {1:04X}  {1:016b} ({2:4}) {3:<15} {4}\n", address, word, line,
                     label, text);
}

}  // namespace

std::string format_listing(const Assembly& assembly) {
  const Program& program = assembly.program;
  const auto names = by_address(program.symbols);
  std::string listing;
  for (std::size_t at = 0; at < program.words.size(); ++at) {
    const auto address = static_cast<Word>(program.origin + at);
    const auto name = names.find(address);
    listing += listing_line(address, program.words[at], assembly.sources[at].line,
                            name == names.end() ? "" : name->second, assembly.sources[at].text);
  }
  return listing;
}

std::string format_symbols(const Symbols& symbols) {
  std::string table = "//Symbol Name\t\tPage Address\n//----------------\t------------\n";
  for (const auto& [address, name] : by_address(symbols)) {
    table += fmt::format("//\t{:<23} {:04X}\n", name, address);
  }
  return table;
}

}  // namespace lc2
