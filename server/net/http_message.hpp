// What the head of a request asks for, and the bytes of a response, as RFC 9110 and 9112 have them.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "net/http.hpp"

namespace ttt::server {

using RequestHead = boost::beast::http::request<boost::beast::http::empty_body>;

// Longer than the minute for which balancers keep a connection. If the server closed first, a
// request could be on its way, and its visitor would get a 502.
inline constexpr std::chrono::seconds kKeepAliveTime{75};

struct Target {
  std::string_view host;
  std::string_view path;  // With no query.
};

// Nothing if the Host header is missing, repeated or no host.
std::optional<Target> target_of(const RequestHead& request);

bool asks_for_web_socket(const RequestHead& request);
bool asks_to_be_kept_alive(const RequestHead& request);

// The entries of X-Forwarded-For. Nothing if the request shows no sign of a proxy.
std::optional<std::string> forwarded_for(const RequestHead& request);

std::string bytes_of(const HttpResponse& response, const RequestHead& request, bool is_kept_alive);

}  // namespace ttt::server
