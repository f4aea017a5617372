#include "net/http_message.hpp"

#include <algorithm>
#include <ctime>

#include <boost/beast/http/rfc7230.hpp>
#include <fmt/chrono.h>

#include "lc2/text.hpp"

namespace ttt::server {
namespace {

namespace http = boost::beast::http;

// Nothing inline, and nothing from another origin. No text can become markup, even by mistake.
// Safari 15 does not take 'self' to cover the page's own WebSocket, so that is named too.
std::string content_security_policy(std::string_view host) {
  const bool is_plain = !host.empty() && std::ranges::all_of(host, [](unsigned char each) {
    return std::isalnum(each) != 0 || each == '.' || each == '-' || each == ':';
  });
  return fmt::format(
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src "
      "'self'{}; "
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for "
      "'script'",
      is_plain ? fmt::format(" ws://{0} wss://{0}", host) : "");
}

// A header that is a list may come on several lines, which mean the same as one.
std::string list_in(const RequestHead& request, http::field field) {
  std::string list;
  for (auto [line, end] = request.equal_range(field); line != end; ++line)
    list.append(list.empty() ? "" : ",").append(line->value());
  return list;
}

bool has_token(const RequestHead& request, http::field field, const char* token) {
  const std::string list = list_in(request, field);
  return http::token_list(list).exists(token);
}

bool is_authority(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           std::string_view("-._~%!$&'()*+,;=:[]").find(byte) != std::string_view::npos;
  });
}

bool accepts_gzip(const RequestHead& request) {
  const std::string list = lc2::to_lower(list_in(request, http::field::accept_encoding));
  bool accepts_any = false;
  for (const auto& [coding, parameters] : http::ext_list(list)) {
    const bool is_wanted = std::ranges::none_of(parameters, [](const auto& each) {
      return each.first == "q" && each.second.find_first_not_of("0.") == std::string_view::npos;
    });
    if (coding == "gzip") return is_wanted;
    if (coding == "*") accepts_any = is_wanted;
  }
  return accepts_any;
}

// Our tags have no comma or quote within them, so a search is exact. It also finds a tag that a
// proxy has marked as weak.
bool names_tag(const RequestHead& request, http::field field, const std::string& tag) {
  const std::string list = list_in(request, field);
  return list == "*" || list.find(tag) != std::string::npos;
}

struct Content {
  http::status status;
  std::string_view body;
  std::string headers;
};

// A browser may keep a file, but must ask each time, so that an upgrade never mixes two releases.
Content content_of(const PageFile& file, const RequestHead& request) {
  const bool is_gzipped = file.gzipped.size() < file.bytes.size() && accepts_gzip(request);
  const std::string tag = fmt::format("\"{}{}\"", file.digest, is_gzipped ? "-gzip" : "");
  const std::string headers =
      fmt::format("Cache-Control: no-cache\r\nETag: {}\r\nVary: Accept-Encoding\r\n", tag);
  if (request.count(http::field::if_match) > 0 && !names_tag(request, http::field::if_match, tag))
    return {http::status::precondition_failed, "", headers};
  if (names_tag(request, http::field::if_none_match, tag))
    return {http::status::not_modified, "", headers};
  if (is_gzipped) return {http::status::ok, file.gzipped, headers + "Content-Encoding: gzip\r\n"};
  return {http::status::ok, file.bytes, headers};
}

Content content_of(const HttpResponse& response, const RequestHead& request) {
  if (response.file != nullptr) return content_of(*response.file, request);
  Content content{static_cast<http::status>(response.status), response.body,
                  "Cache-Control: no-store\r\n"};
  if (content.status == http::status::method_not_allowed) content.headers += "Allow: GET, HEAD\r\n";
  if (content.status == http::status::upgrade_required)
    content.headers += "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n";
  return content;
}

}  // namespace

std::optional<Target> target_of(const RequestHead& request) {
  const std::size_t hosts = request.count(http::field::host);
  Target target{request[http::field::host], request.target()};
  if (hosts > 1 || (hosts == 0 && request.version() >= 11) || !is_authority(target.host))
    return std::nullopt;
  target.path = target.path.substr(0, target.path.find('?'));

  // A whole URL, as proxies are sent. Its host counts, and not the header's.
  const std::string start = lc2::to_lower(target.path.substr(0, 8));
  if (!start.starts_with("http://") && start != "https://") return target;
  const std::string_view rest = target.path.substr(start.find("//") + 2);
  const std::size_t slash = rest.find('/');
  target = {rest.substr(0, slash), slash == std::string_view::npos ? "/" : rest.substr(slash)};
  return !target.host.empty() && is_authority(target.host) ? std::optional(target) : std::nullopt;
}

bool asks_for_web_socket(const RequestHead& request) {
  constexpr std::size_t kKeyBytes = 24;
  return request.method() == http::verb::get && request.version() == 11 &&
         has_token(request, http::field::connection, "upgrade") &&
         has_token(request, http::field::upgrade, "websocket") &&
         request[http::field::sec_websocket_version] == "13" &&
         request[http::field::sec_websocket_key].size() == kKeyBytes;
}

// Only a request that says so counts: a simple client may read until the connection closes.
bool asks_to_be_kept_alive(const RequestHead& request) {
  return has_token(request, http::field::connection, "keep-alive") &&
         !has_token(request, http::field::connection, "close");
}

// The other two headers say nothing that is believed, but do show that there was a proxy.
std::optional<std::string> forwarded_for(const RequestHead& request) {
  std::optional<std::string> entries;
  if (request.count(http::field::forwarded) + request.count("X-Real-IP") > 0) entries.emplace();
  for (auto [line, end] = request.equal_range("X-Forwarded-For"); line != end; ++line) {
    entries = entries.value_or("") + ',' + std::string(line->value());
  }
  return entries;
}

std::string bytes_of(const HttpResponse& response, const RequestHead& request, bool is_kept_alive) {
  auto [status, body, headers] = content_of(response, request);
  if (status != http::status::not_modified) {
    headers += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", response.content_type,
                           body.size());
  }
  if (is_kept_alive) headers += fmt::format("Keep-Alive: timeout={}\r\n", kKeepAliveTime.count());
  return fmt::format(
      "HTTP/1.1 {} {}\r\n"
      "Date: {:%a, %d %b %Y %T} GMT\r\n"
      "{}"
      "X-Content-Type-Options: nosniff\r\n"
      "Content-Security-Policy: {}\r\n"
      "Referrer-Policy: no-referrer\r\n"
      "Connection: {}{}\r\n\r\n{}",
      static_cast<unsigned>(status), std::string_view(http::obsolete_reason(status)),
      fmt::gmtime(std::time(nullptr)), headers,
      content_security_policy(target_of(request).value_or(Target()).host),
      is_kept_alive ? "keep-alive" : "close",
      status == http::status::upgrade_required ? ", Upgrade" : "",
      request.method() == http::verb::head ? "" : body);
}

}  // namespace ttt::server
