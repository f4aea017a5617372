#include "ttt/client/dialer.hpp"

#include <boost/asio/ssl/context.hpp>
#include <openssl/rand.h>

#include "lc2/files.hpp"

namespace ttt::client {

Dialer::Dialer(std::string_view servers) {
  for (std::size_t comma = 0; comma != std::string_view::npos; servers.remove_prefix(comma + 1)) {
    while (servers.starts_with(' ')) servers.remove_prefix(1);
    comma = servers.find(',');
    addresses.push_back(parse_address(servers.substr(0, comma)));
  }
}

void Dialer::use_tls(const std::string& ca_file) {
  namespace ssl = boost::asio::ssl;
  tls = std::make_shared<ssl::context>(ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  tls->set_verify_mode(ssl::verify_peer);
  if (ca_file.empty()) return tls->set_default_verify_paths();

  const std::string certificates = lc2::read_text(ca_file);
  boost::system::error_code error;
  tls->add_certificate_authority(boost::asio::buffer(certificates), error);
  if (error) throw std::runtime_error(ca_file + " is not a PEM certificate");
}

std::string make_token() {
  std::string token(16, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(token.data()), static_cast<int>(token.size())) !=
      1) {
    throw std::runtime_error("OpenSSL has no random numbers");
  }
  return token;
}

}  // namespace ttt::client
