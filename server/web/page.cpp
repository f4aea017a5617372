#include "web/page.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace ttt::server {
namespace {

constexpr auto kContentTypes = std::to_array<std::pair<std::string_view, const char*>>({
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
});

// The host and port of an http or https URL, in lower case and without the scheme's usual port.
std::optional<std::string> authority_of(std::string_view url) {
  const std::string lower = lc2::to_lower(url);
  for (const auto& [scheme, port] : {std::pair{"http://", ":80"}, {"https://", ":443"}}) {
    if (!lower.starts_with(scheme)) continue;
    std::string authority = lower.substr(std::string_view(scheme).size());
    authority.resize(std::min(authority.size(), authority.find('/')));
    if (authority.ends_with(port)) authority.resize(authority.rfind(':'));
    if (!authority.empty()) return authority;
  }
  return std::nullopt;
}

bool is_loopback(const std::string& host) {
  const std::optional<IpAddress> address = parse_ip(host);
  return address ? Networks({"loopback"}).contains(*address)
                 : host == "localhost" || host.ends_with(".localhost");
}

}  // namespace

std::optional<HttpResponse> find_page_file(std::string_view path) {
  if (!path.starts_with('/')) return std::nullopt;
  const std::string_view name = path == "/" ? "index.html" : path.substr(1);
  const auto file = std::ranges::find(page_files(), name, &PageFile::name);
  if (file == page_files().end()) return std::nullopt;
  const auto* type = std::ranges::find_if(
      kContentTypes, [&](const auto& each) { return name.ends_with(each.first); });
  return HttpResponse{200, std::string(file->bytes), type->second};
}

std::string parse_public_url(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  const auto is_plain = [](char byte) {
    return byte > ' ' && byte <= '~' && byte != '?' && byte != '#' && byte != '@';
  };
  if (!authority_of(text) || text.size() > kLongest || !std::ranges::all_of(text, is_plain)) {
    throw std::invalid_argument("it must be a URL such as https://play.example.org/");
  }
  return std::string(text) + (text.ends_with('/') ? "" : "/");
}

PageAddress page_address(const std::string& public_url, const Address& bound, bool has_tls) {
  if (!public_url.empty()) return {parse_public_url(public_url)};
  if (is_wildcard(bound)) return {.port = bound.port};
  return {fmt::format("{}://{}/", has_tls ? "https" : "http", to_string(bound))};
}

bool is_from_own_page(const HttpRequest& request, std::string_view public_url,
                      const Address& bound) {
  if (request.origin.empty()) return true;
  const std::optional<std::string> origin = authority_of(request.origin);
  if (!origin) return false;
  if (origin == authority_of(public_url)) return true;
  if (origin != lc2::to_lower(request.host)) return false;
  try {
    return !is_loopback(bound.host) || is_loopback(parse_address(*origin).host);
  } catch (const std::invalid_argument&) {
    return false;
  }
}

}  // namespace ttt::server
