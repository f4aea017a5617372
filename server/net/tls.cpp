#include "net/tls.hpp"

#include <boost/asio/ssl/context.hpp>

#include "lc2/files.hpp"

namespace ttt::server {

TlsContext load_tls_context(const std::string& certificate_file, const std::string& key_file) {
  const std::string chain = lc2::read_text(certificate_file);
  const std::string key = lc2::read_text(key_file);

  auto context = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_options(context->native_handle(), SSL_OP_NO_RENEGOTIATION);
  // Otherwise OpenSSL would stop to ask for an encrypted key's password.
  context->set_password_callback(
      [](std::size_t /*size*/, auto /*purpose*/) { return std::string(); });

  ErrorCode error;
  context->use_certificate_chain(asio::buffer(chain), error);
  if (error) {
    throw std::runtime_error(certificate_file + " is not a PEM certificate");
  }
  context->use_private_key(asio::buffer(key), asio::ssl::context::pem, error);
  if (error || SSL_CTX_check_private_key(context->native_handle()) != 1) {
    throw std::runtime_error(key_file + " is not the unencrypted PEM key of " + certificate_file);
  }
  return context;
}

TlsContext make_node_tls_context() {
  return std::make_shared<asio::ssl::context>(asio::ssl::context::tlsv13_client);
}

}  // namespace ttt::server
