#include "cli/links.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

constexpr std::size_t kInviteSize = 6;
constexpr std::size_t kEventIdSize = 13;

std::string without_spacing(std::string_view text) {
  std::string letters(text);
  std::erase_if(letters, [](char each) { return lc2::is_space(each) || each == '-'; });
  return letters;
}

bool is_code(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](unsigned char each) { return std::isalnum(each) != 0; });
}

// As in "To join:  ttt join K7QX2M --server host:7306". A file that it names is on another machine.
std::optional<Link> parse_command(std::string_view text) {
  Link link{};
  std::istringstream words{std::string(text)};
  bool has_program = false;
  for (std::string before, word; words >> word; before = word) {
    std::erase(word, '\'');
    if (has_program && (before == "join" || before == "watch") && link.code.empty()) {
      link.code = word;
      link.is_invite = before == "join";
    }
    if (before == "--server" && link.page.empty()) link.page = word;
    link.needs_tls |= word == "--tls";
    has_program |= word == "ssh" || word == "ttt" || word.ends_with("/ttt");
  }
  return is_code(link.code) ? std::optional(link) : std::nullopt;
}

}  // namespace

std::optional<Link> parse_link(std::string_view text, LinkKind kind) {
  const auto is_plain = [](unsigned char each) { return std::isalnum(each) != 0; };
  const std::string lower = lc2::to_lower(text);
  for (const std::string_view route :
       {"#/join/", "#/match/", "#/watch/", "#/event/", "#/wall/", "#/me/"}) {
    const std::size_t at = lower.find(route);
    if (at == std::string::npos || (route == "#/me/") != (kind == LinkKind::kHandover)) continue;
    const std::size_t scheme = std::min(lower.find("http://"), lower.find("https://"));
    const std::size_t start = scheme < at ? scheme : std::min(text.find_first_not_of(" <(\"'"), at);
    const std::string_view rest = text.substr(at + route.size());
    return Link{(scheme < at ? "" : "http://") + std::string(text.substr(start, at - start)),
                {rest.begin(), std::ranges::find_if_not(rest, is_plain)},
                route == "#/join/" || route == "#/event/"};
  }
  return std::nullopt;
}

std::optional<Link> parse_pasted(std::string_view text) {
  if (std::optional<Link> link = parse_link(text)) return link;
  if (std::optional<Link> link = parse_command(text)) return link;
  const std::string code = without_spacing(text);
  if (code.size() != kInviteSize || !is_code(code)) return std::nullopt;
  return Link{.code = code, .is_invite = true};
}

bool is_event_id(std::string_view text) {
  return without_spacing(text).size() == kEventIdSize && is_code(without_spacing(text));
}

bool looks_pasted(std::string_view bytes) {
  const auto is_key = [](unsigned char each) {
    return std::iscntrl(each) != 0 && each != '\r' && each != '\n';
  };
  if (std::ranges::any_of(bytes, is_key)) return false;
  if (bytes.find("://") != std::string_view::npos || parse_link(bytes) || parse_command(bytes))
    return true;
  // Invites are shown in capitals, and the keys of menus and games are not.
  const auto has = [&](int (*is_kind)(int)) {
    return std::ranges::any_of(bytes, [&](unsigned char each) { return is_kind(each) != 0; });
  };
  return parse_pasted(bytes) && has(isupper) && !has(islower);
}

}  // namespace ttt::cli
