#include "model/checks.hpp"

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "model/search.hpp"

namespace ttt::server {
namespace {

bool has_size_of_secret(std::string_view bytes) {
  return bytes.size() >= 16 && bytes.size() <= 64;
}

}  // namespace

std::optional<Refusal> objection_to_token(std::string_view token) {
  if (has_size_of_secret(token)) return std::nullopt;
  return bad_request("a token is 16 to 64 random bytes");
}

std::optional<Refusal> objection_to_secret(std::string_view secret) {
  const auto is_allowed = [](unsigned char each) { return std::isalnum(each) != 0 || each == '-'; };
  if (has_size_of_secret(secret) && std::ranges::all_of(secret, is_allowed)) return std::nullopt;
  return bad_request("'me' is 16 to 64 random letters, digits and dashes");
}

std::optional<Refusal> objection_to_name(const std::string& name, const Limits& limits) {
  if (lc2::count_characters(name) <= limits.name_length) return std::nullopt;
  return Refusal{v1::ERROR_CODE_NAME_TOO_LONG,
                 fmt::format("a name may have at most {} characters; choose a shorter one",
                             limits.name_length)};
}

std::optional<Refusal> objection_to_clock(const v1::Clock& clock) {
  const Duration longest(std::max(clock.initial_ms(), clock.increment_ms()));
  if (longest <= std::chrono::days(1)) return std::nullopt;
  return bad_request("a clock may have at most a day");
}

std::string shown_name(const std::string& name) {
  return is_blank(name) ? "" : lc2::printable(name);
}

TimeControl time_control_of(const v1::Clock& clock) {
  return {clock.initial_ms(), clock.initial_ms() > 0 ? clock.increment_ms() : 0};
}

}  // namespace ttt::server
