#include "ttt/url.hpp"

#include <boost/asio/ip/address.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

namespace ttt {

std::optional<Url> parse_url(std::string_view text) {
  using boost::urls::scheme;
  const auto parsed = boost::urls::parse_uri(text);
  if (!parsed || parsed->host().empty() || parsed->has_userinfo()) return std::nullopt;
  const scheme kind = parsed->scheme_id();
  const bool is_web_socket = kind == scheme::ws || kind == scheme::wss;
  if (!is_web_socket && kind != scheme::http && kind != scheme::https) return std::nullopt;

  boost::urls::url url(*parsed);
  url.normalize_authority();
  const std::uint16_t usual_port = boost::urls::default_port(kind);
  if (!url.port().empty() && url.port_number() == 0) return std::nullopt;  // Out of range.
  if (url.port().empty() || url.port_number() == usual_port) url.remove_port();
  return Url{{url.host_address(), url.has_port() ? url.port_number() : usual_port},
             std::string(url.encoded_host_and_port()),
             std::string(url.encoded_path()),
             kind == scheme::https || kind == scheme::wss,
             is_web_socket};
}

bool is_loopback(const std::string& host) {
  namespace ip = boost::asio::ip;
  boost::system::error_code is_a_name;
  const ip::address address = ip::make_address(host, is_a_name);
  if (is_a_name) return host == "localhost" || host.ends_with(".localhost");
  const bool is_mapped = address.is_v6() && address.to_v6().is_v4_mapped();
  return is_mapped ? make_address_v4(ip::v4_mapped, address.to_v6()).is_loopback()
                   : address.is_loopback();
}

}  // namespace ttt
