#include "cli/codes.hpp"

#include <cctype>

#include "ttt/client/dialer.hpp"

namespace ttt::cli {
namespace {

constexpr std::size_t kLettersInGroup = 4;

void add_letter(std::string& code, char letter) {
  if (code.size() % (kLettersInGroup + 1) == kLettersInGroup) code += '-';
  code += letter;
}

}  // namespace

std::string make_code(std::size_t groups) {
  constexpr std::string_view kLetters = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  std::string code;
  for (std::size_t group = 0; group < groups; ++group) {
    for (const unsigned char bits : client::make_token().substr(0, kLettersInGroup))
      add_letter(code, kLetters[bits % kLetters.size()]);
  }
  return code;
}

std::string tidy_code(std::string_view typed, std::size_t groups) {
  std::string code;
  for (const unsigned char each : typed) {
    if (std::isalnum(each) == 0) continue;
    const auto letter = static_cast<char>(std::toupper(each));
    add_letter(code, letter == 'O' ? '0' : letter == 'I' || letter == 'L' ? '1' : letter);
  }
  return code.size() + 1 == groups * (kLettersInGroup + 1) ? code : "";
}

}  // namespace ttt::cli
