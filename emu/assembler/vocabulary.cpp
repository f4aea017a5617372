#include "vocabulary.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "lc2/text.hpp"
#include "lexer.hpp"

namespace lc2 {
namespace {

// .FILL and .STRINGZ each take the other's operand, as in the Unix assembler.
constexpr auto kDirectives = std::to_array<std::pair<std::string_view, Directive>>({
    {".ORIG", Directive::kOrig},
    {".END", Directive::kEnd},
    {".FILL", Directive::kFill},
    {".STRINGZ", Directive::kFill},
    {".FILLP", Directive::kPacked},
    {".STRINGZP", Directive::kPacked},
    {".BLKW", Directive::kBlock},
    {".INCLUDE", Directive::kInclude},
    {".PAGE", Directive::kPage},
});

bool same_word(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, [](char a, char b) { return to_lower(a) == to_lower(b); });
}

}  // namespace

const Mnemonic* find_mnemonic(std::string_view word) {
  for (const Mnemonic& mnemonic : mnemonics()) {
    if (same_word(mnemonic.name, word)) return &mnemonic;
  }
  return nullptr;
}

std::optional<Directive> find_directive(std::string_view word) {
  for (const auto& [name, directive] : kDirectives) {
    if (same_word(name, word)) return directive;
  }
  return std::nullopt;
}

std::optional<std::string_view> closest_keyword(std::string_view word) {
  // BRpz is nearer to BRz than to BRzp by most measures, but means the latter.
  for (const Mnemonic& mnemonic : mnemonics()) {
    if (std::ranges::is_permutation(to_lower(word), to_lower(mnemonic.name))) return mnemonic.name;
  }
  std::vector<std::string_view> names;
  for (const Mnemonic& mnemonic : mnemonics()) names.push_back(mnemonic.name);
  for (const auto& directive : kDirectives) names.push_back(directive.first);
  return closest_word(word, names);
}

std::optional<std::string_view> closest_bare_mnemonic(std::string_view word) {
  std::vector<std::string_view> names;
  for (const Mnemonic& mnemonic : mnemonics()) {
    if (mnemonic.operands.empty()) names.push_back(mnemonic.name);
  }
  return closest_word(word, names);
}

std::string suggest(std::optional<std::string_view> word) {
  return word ? "; did you mean " + in_quotes(*word) + "?" : "";
}

}  // namespace lc2
