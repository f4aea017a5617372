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

// A browser says which site's script is asking, and only our own page may. Other programs say
// nothing. A name that is not loopback's, on a server that only loopback can reach, is some other
// site that has pointed its name at this machine.
bool is_from_own_page(const HttpRequest& request, std::string_view public_url,
                      const Address& bound);

}  // namespace ttt::server
