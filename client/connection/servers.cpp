#include "ttt/client/servers.hpp"

#include <set>
#include <stdexcept>

#include "ttt/url.hpp"

namespace ttt::client {

Dialer dialer_for(std::string_view servers) {
  Dialer dialer;
  std::set<bool> security;
  for (std::size_t comma = 0; comma != std::string_view::npos; servers.remove_prefix(comma + 1)) {
    while (servers.starts_with(' ')) servers.remove_prefix(1);
    comma = servers.find(',');
    const std::string_view server = servers.substr(0, comma);
    if (server.find("://") == std::string_view::npos) {
      dialer.addresses.push_back(parse_address(server));
      security.insert(false);
      continue;
    }
    std::optional<Url> url = parse_url(server);
    if (!url)
      throw std::invalid_argument(
          "a URL must be like https://play.example.org/, with no user name");
    if (url->is_web_socket && url->path.ends_with("/ws")) url->path.resize(url->path.size() - 2);
    if (url->path.ends_with("/index.html")) url->path.resize(url->path.rfind('/'));
    if (!url->path.ends_with('/')) url->path += '/';
    dialer.pages[dialer.addresses.size()] = {url->authority, url->path};
    dialer.addresses.push_back(url->address);
    security.insert(url->is_secure);
  }
  if (security.size() > 1)
    throw std::invalid_argument("if one is an https or wss URL, all must be");
  if (security.contains(true)) dialer.use_tls("");
  return dialer;
}

}  // namespace ttt::client
