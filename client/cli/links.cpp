#include "cli/links.hpp"

#include <algorithm>
#include <cctype>

#include "lc2/text.hpp"

namespace ttt::cli {

std::optional<Link> parse_link(std::string_view text) {
  const auto is_plain = [](unsigned char each) { return std::isalnum(each) != 0; };
  const std::string lower = lc2::to_lower(text);
  for (const std::string_view route : {"#/join/", "#/match/", "#/watch/"}) {
    const std::size_t at = lower.find(route);
    if (at == std::string::npos) continue;
    const std::size_t scheme = std::min(lower.find("http://"), lower.find("https://"));
    const std::size_t start = scheme < at ? scheme : std::min(text.find_first_not_of(" <(\"'"), at);
    const std::string_view rest = text.substr(at + route.size());
    return Link{(scheme < at ? "" : "http://") + std::string(text.substr(start, at - start)),
                {rest.begin(), std::ranges::find_if_not(rest, is_plain)},
                route == "#/join/"};
  }
  return std::nullopt;
}

}  // namespace ttt::cli
