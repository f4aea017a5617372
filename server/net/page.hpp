// The browser page: its files, which are compiled in, and who may open its WebSocket.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "messages/context.hpp"
#include "net/http.hpp"
#include "ttt/address.hpp"

namespace ttt::server {

std::optional<HttpResponse> find_page_file(std::string_view path);

// Adds the closing slash. Throws std::invalid_argument unless it is an http or https URL.
std::string parse_public_url(std::string_view text);

// `public_url` may be empty.
PageAddress page_address(const std::string& public_url, const Address& bound, bool has_tls);

// Whether the request may open a WebSocket. A browser's Origin header names the site whose script
// is asking, and only our own page is allowed. Other programs send no Origin, and are allowed too.
// If the server listens only on loopback, an Origin other than `public_url` must be loopback as
// well. Otherwise another site could get in by pointing its own name at this machine.
bool is_from_own_page(const HttpRequest& request, std::string_view public_url,
                      const Address& bound);

}  // namespace ttt::server
