#include "net/page.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "net/page_files.hpp"
#include "ttt/url.hpp"

namespace ttt::server {
namespace {

constexpr auto kContentTypes = std::to_array<std::pair<std::string_view, const char*>>({
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
});

}  // namespace

std::optional<HttpResponse> find_page_file(std::string_view path) {
  if (!path.starts_with('/')) return std::nullopt;
  const std::string_view name = path == "/" ? "index.html" : path.substr(1);
  const auto file = std::ranges::find(page_files(), name, &PageFile::name);
  if (file == page_files().end()) return std::nullopt;
  const auto* type = std::ranges::find_if(
      kContentTypes, [&](const auto& each) { return name.ends_with(each.first); });
  return HttpResponse{.content_type = type->second, .file = &*file};
}

std::string parse_public_url(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  const auto is_plain = [](char byte) {
    return byte > ' ' && byte <= '~' && byte != '?' && byte != '#' && byte != '@';
  };
  const std::optional<Url> url = parse_url(text);
  if (!url || url->is_web_socket || text.size() > kLongest ||
      !std::ranges::all_of(text, is_plain)) {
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
  const std::optional<Url> origin = parse_url(request.origin);
  if (!origin || origin->is_web_socket) return false;
  if (const auto page = parse_url(public_url); page && page->authority == origin->authority)
    return true;
  return origin->authority == lc2::to_lower(request.host) &&
         (!is_loopback(bound.host) || is_loopback(origin->address.host));
}

}  // namespace ttt::server
