#pragma once

#include <string>

#include "net/asio.hpp"

namespace ttt::server {

// Reads a PEM certificate chain and its key. Throws std::runtime_error.
TlsContext load_tls_context(const std::string& certificate_file, const std::string& key_file);

// For dialling other nodes, which prove who they are by the cluster's secret, not by certificate.
TlsContext make_node_tls_context();

}  // namespace ttt::server
