// The page's links, as people paste them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ttt::cli {

struct Link {
  std::string page;  // Its URL, which is also the way to the server.
  std::string code;
  bool is_invite;
};

// Nothing, if it is no link to a match. Brackets, quotes and closing punctuation are dropped.
std::optional<Link> parse_link(std::string_view text);

}  // namespace ttt::cli
