#include "net/visitor.hpp"

#include <boost/algorithm/string/trim.hpp>

namespace ttt::server {
namespace {

// Some proxies add the port.
std::optional<IpAddress> parse_entry(std::string_view entry) {
  const std::string text = boost::trim_copy(std::string(entry));
  if (text.starts_with('[')) return parse_ip(text.substr(1, text.find(']') - 1));
  const bool has_port = text.find(':') == text.rfind(':');
  return parse_ip(has_port ? text.substr(0, text.find(':')) : text);
}

}  // namespace

// Each proxy appends its own peer, so entries are believed from the right for as long as whoever
// wrote them is trusted. What lies further left, the visitor may have made up.
Visitor Trust::identify(const IpAddress& source,
                        std::optional<std::string_view> forwarded_for) const {
  static const Networks loopback({"loopback"});
  IpAddress address = source;
  bool is_known = true;
  for (std::string_view rest = forwarded_for.value_or("");
       !rest.empty() && is_known && proxies.contains(address);) {
    const std::size_t comma = rest.rfind(',');
    const std::optional<IpAddress> entry = parse_entry(rest.substr(comma + 1));
    is_known = entry.has_value();
    address = entry.value_or(address);
    rest = comma == std::string_view::npos ? "" : rest.substr(0, comma);
  }
  const bool is_believed = is_known && !(forwarded_for && loopback.contains(address));
  return {{network_of(address), is_believed && exempt.contains(address)},
          is_believed && metrics_readers.contains(address)};
}

}  // namespace ttt::server
