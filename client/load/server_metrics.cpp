#include "load/server_metrics.hpp"

#include <sstream>

#include <boost/asio/ssl/context.hpp>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/http.h>

#include "ttt/client/dialer.hpp"
#include "ttt/url.hpp"

namespace ttt::load {
namespace {

constexpr int kPatienceSeconds = 3;
constexpr std::size_t kMostMetricsBytes = 1 << 20;

struct Tls {
  client::Dialer dialer;
  std::string host;
};

// OpenSSL's HTTP client calls it on connecting and on disconnecting.
BIO* add_tls(BIO* socket, void* argument, int is_connecting, int is_secure) {
  const Tls& tls = *static_cast<Tls*>(argument);
  if (is_connecting == 0 || is_secure == 0) return socket;
  BIO* secure = BIO_new_ssl(tls.dialer.tls->native_handle(), 1);
  SSL* ssl = nullptr;
  if (secure == nullptr || BIO_get_ssl(secure, &ssl) != 1 ||
      SSL_set1_host(ssl, tls.host.c_str()) != 1) {
    throw std::runtime_error("OpenSSL cannot check the name " + tls.host);
  }
  SSL_set_tlsext_host_name(ssl, tls.host.c_str());
  return BIO_push(secure, socket);
}

std::string http_get(const std::string& text, const std::string& ca_file) {
  const std::optional<Url> url = parse_url(text);
  Tls tls{.host = url.value().address.host};
  if (url->is_secure) tls.dialer.use_tls(ca_file);
  ERR_clear_error();
  const std::unique_ptr<BIO, decltype(&BIO_free_all)> body(
      OSSL_HTTP_get(text.c_str(), "", nullptr, nullptr, nullptr, add_tls, &tls, 0, nullptr, nullptr,
                    0, kMostMetricsBytes, kPatienceSeconds),
      BIO_free_all);
  if (!body) {
    const char* detail = "";
    const char* reason = ERR_reason_error_string(ERR_peek_error_data(&detail, nullptr));
    throw std::runtime_error(
        fmt::format("cannot read {}: {}{}{}; check the address, and the server's --metrics-from",
                    text, reason == nullptr ? "" : reason, *detail == '\0' ? "" : ", ", detail));
  }
  std::string page(kMostMetricsBytes, '\0');
  std::size_t size = 0;
  for (const std::time_t deadline = std::time(nullptr) + kPatienceSeconds;;) {
    std::size_t more = 0;
    const bool has_read = BIO_read_ex(body.get(), &page[size], page.size() - size, &more) == 1;
    size += more;
    if (!has_read && (!BIO_should_retry(body.get()) || BIO_wait(body.get(), deadline, 10) != 1))
      break;
  }
  return page.substr(0, size);
}

}  // namespace

Metrics fetch_metrics(const std::string& url, const std::string& ca_file) {
  std::istringstream lines(http_get(url, ca_file));
  Metrics metrics;
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    if (double value = 0; std::istringstream(line) >> name >> value) metrics[name] = value;
  }
  if (!metrics.contains("ttt_moves_total")) {
    throw std::runtime_error(url +
                             " has no metrics of ttt-server; its address usually ends in /metrics");
  }
  return metrics;
}

ServerFigures figures_between(Metrics before, Metrics after) {
  const auto microseconds_each = [&](const char* seconds,
                                     const char* things) -> std::optional<double> {
    const double count = after[things] - before[things];
    if (!after.contains(seconds) || count <= 0) return std::nullopt;
    return 1e6 * (after[seconds] - before[seconds]) / count;
  };
  const auto memory = after.find("process_resident_memory_bytes");
  return {.cpu_us_per_move = microseconds_each("process_cpu_seconds_total", "ttt_moves_total"),
          .memory_bytes = memory == after.end() ? std::nullopt : std::optional(memory->second),
          .commit_us = microseconds_each("ttt_commit_seconds_sum", "ttt_commit_seconds_count")};
}

}  // namespace ttt::load
