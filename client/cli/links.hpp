// The page's links and the host's commands, as people paste them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ttt::cli {

struct Link {
  std::string page;  // Its URL, which is also the way to the server.
  std::string code;
  bool is_invite;          // It asks its reader to play, and not only to watch.
  bool needs_tls = false;  // A command says so with a flag.
};

enum class LinkKind { kMatchOrEvent, kHandover };

// Nothing, if it is no link of that kind. Brackets, quotes and closing punctuation are dropped.
std::optional<Link> parse_link(std::string_view text, LinkKind kind = LinkKind::kMatchOrEvent);

// An event's ID has one letter more than a match's.
bool is_event_id(std::string_view text);

// A link, a command to join or watch, or an invite alone. `page` is empty if it names no server.
std::optional<Link> parse_pasted(std::string_view text);

// For terminals that do not mark a paste: whether one read holds what nobody types in an instant.
bool looks_pasted(std::string_view bytes);

}  // namespace ttt::cli
