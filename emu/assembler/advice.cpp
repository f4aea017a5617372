#include "advice.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "vocabulary.hpp"

namespace lc2 {
namespace {

using enum Token::Kind;

struct Device {
  std::int64_t lc3_address;
  std::string_view lc3_name;
  std::string_view name;
  Word address;
};

constexpr auto kDevices = std::to_array<Device>({
    {0xFE00, "KBSR", "KBSR", kKeyboardStatus},
    {0xFE02, "KBDR", "KBDR", kKeyboardData},
    {0xFE04, "DSR", "CRTSR", kDisplayStatus},
    {0xFE06, "DDR", "CRTDR", kDisplayData},
});

std::string_view advice_on(const Mnemonic& mnemonic, Operand operand, const Token* found) {
  const bool is_negative = found != nullptr && found->kind == kNumber && found->number < 0;
  if (operand == Operand::kIndex && is_negative) {
    return "the LC-2's index is never negative, so move the base register with ADD first";
  }
  if (operand == Operand::kIndex && found == nullptr && mnemonic.name == "JSRR") {
    return "the LC-2's JSRR also takes an index, as in 'JSRR R2, #0'";
  }
  if (operand == Operand::kAddress && is_negative) {
    return "on the LC-2 a number here counts from the start of the page, so use a label";
  }
  if (operand == Operand::kAddress && found != nullptr && found->kind == kRegister &&
      mnemonic.name == "JMP") {
    return "the LC-2 jumps through a register with JMPR, as in 'JMPR R2, #0'";
  }
  return "";
}

}  // namespace

std::string lc3_hint(const Mnemonic& mnemonic, Operand operand, const Token* found) {
  const std::string_view advice = advice_on(mnemonic, operand, found);
  return advice.empty() ? "" : fmt::format("; this looks like LC-3: {}", advice);
}

std::optional<std::string> lc3_device_warning(std::int64_t value) {
  const auto* device = std::ranges::find(kDevices, value, &Device::lc3_address);
  if (device == kDevices.end()) return std::nullopt;
  return fmt::format("x{:04X} is the LC-3's {}; the LC-2's {} is at x{:04X}", value,
                     device->lc3_name, device->name, device->address);
}

std::optional<std::string> bare_binary_warning(const Token& number) {
  // 1000 and 10000 are common in decimal, but nobody pads those with zeros.
  const std::string_view digits = number.text;
  const bool is_binary = number.kind == kNumber &&
                         digits.find_first_not_of("01") == std::string_view::npos &&
                         number.number > 1 && digits.size() >= (digits.starts_with('0') ? 4 : 6);
  if (!is_binary) return std::nullopt;
  return fmt::format("{} is read as decimal; for binary, write b{:.20}", in_quotes(digits), digits);
}

bool reads_as_prose(Place place, bool follows_prose) {
  constexpr std::size_t kMostRead = 200;  // Keeps the time linear in a file that is one long line.
  std::string_view line = place.file->text;
  line = line.substr(place.offset == 0 ? 0 : line.rfind('\n', place.offset - 1) + 1, kMostRead);
  const SourceFile alone{.text = std::string(line.substr(0, line.find('\n')))};

  int plain_words = 0;
  int keywords = 0;
  int signs_of_code = 0;
  Lexer lexer(alone);
  for (Token token = lexer.next(); token.kind != kEnd; token = lexer.next()) {
    if (token.kind == kWord) ++(find_mnemonic(token.text) == nullptr ? plain_words : keywords);
    if (token.kind == kRegister || (token.kind == kDirective && find_directive(token.text))) {
      ++signs_of_code;
    }
  }
  if (follows_prose && signs_of_code == 0 && (keywords == 0 || plain_words > 1)) return true;
  return plain_words + keywords >= 4 && plain_words >= 3 && plain_words > 2 * signs_of_code;
}

}  // namespace lc2
