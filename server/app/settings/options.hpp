// The server's settings: from flags, else the environment, else a TOML file, else defaults.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/limits.hpp"

namespace ttt::server {

struct Options {
  std::string listen = "127.0.0.1:7306";
  std::string http = "127.0.0.1:7380";
  std::string public_url;
  std::string store;  // Empty for the default file.
  std::string backup;
  std::string import;
  std::string advertise;
  std::string games;
  std::string tls_cert;
  std::string tls_key;
  std::vector<std::string> exempt{"loopback"};
  std::vector<std::string> metrics_from{"loopback"};
  std::vector<std::string> trusted_proxies{"none"};
  std::string admin;
  bool proxy_protocol = false;
  bool uploads = false;
  std::uint32_t threads = 0;  // Set to the number of cores.
  std::string log_level = "info";
  std::string log_format = "text";
  Duration retention{};  // Zero keeps matches for ever.
  Duration drain_delay{};
  Duration drain_time = std::chrono::seconds(5);
  Limits limits;

  bool is_cluster() const;
};

// Returns an exit code instead of options if there is no server to run, as after --help. Throws if
// the TOML file has an error.
std::variant<Options, int> read_options(int argc, char** argv);

}  // namespace ttt::server
