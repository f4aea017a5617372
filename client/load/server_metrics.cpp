#include "load/server_metrics.hpp"

#include <condition_variable>
#include <mutex>
#include <sstream>

#include <boost/asio/ssl/context.hpp>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/http.h>

#include "load/meter.hpp"
#include "ttt/client/dialer.hpp"
#include "ttt/url.hpp"

namespace ttt::load {
namespace {

constexpr const char* kMoves = "ttt_moves_total";
constexpr const char* kCpu = "process_cpu_seconds_total";
constexpr const char* kMemory = "process_resident_memory_bytes";
constexpr const char* kCommitTime = "ttt_commit_seconds_sum";
constexpr const char* kCommits = "ttt_commit_seconds_count";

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

MetricsWatcher::MetricsWatcher(std::string url, std::string ca_file)
    : url_(std::move(url)), ca_file_(std::move(ca_file)) {
  read();
  thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void MetricsWatcher::read() {
  std::istringstream lines(http_get(url_, ca_file_));
  Metrics metrics;
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    if (double value = 0; std::istringstream(line) >> name >> value) metrics[name] = value;
  }
  if (!metrics.contains(kMoves)) {
    throw std::runtime_error(url_ +
                             " has no metrics of ttt-server; its address usually ends in /metrics");
  }
  readings_[unix_seconds()] = std::move(metrics);
}

void MetricsWatcher::watch(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  for (;;) {
    // Readings grow further apart as the run goes on, so that a day makes only a few thousand.
    const double pause = std::max(1.0, (unix_seconds() - readings_.begin()->first) / 300);
    if (never.wait_for(lock, stop, from_seconds(pause), [&] { return stop.stop_requested(); }))
      return;
    try {
      read();
    } catch (const std::runtime_error&) {
      continue;  // A stalled or restarting server leaves a gap in the chart.
    }
  }
}

ServerFigures MetricsWatcher::finish(const Report& report) {
  thread_ = {};
  read();
  const Results& results = report.results;
  auto first = readings_.lower_bound(results.started_at);
  auto end = readings_.upper_bound(results.ended_at);
  ServerFigures figures;
  for (auto each = first; each != end; ++each) {
    if (each == readings_.begin() || !each->second.contains(kCpu)) continue;
    auto& [then, before] = *std::prev(each);
    const double cores = (each->second[kCpu] - before[kCpu]) / (each->first - then);
    if (cores >= 0)
      figures.samples.push_back({each->first - results.started_at, cores, each->second[kMemory]});
  }

  // With no warm-up to leave out, the cost of opening the matches counts too.
  if (report.plan.warm_up_seconds == 0 || std::distance(first, end) < 2) {
    first = readings_.begin();
    end = readings_.end();
  }
  Metrics& before = first->second;
  Metrics& after = std::prev(end)->second;
  const auto microseconds_each = [&](const char* seconds,
                                     const char* things) -> std::optional<double> {
    const double count = after[things] - before[things];
    if (!after.contains(seconds) || count <= 0) return std::nullopt;
    return 1e6 * (after[seconds] - before[seconds]) / count;
  };
  figures.cpu_us_per_move = microseconds_each(kCpu, kMoves);
  figures.commit_us = microseconds_each(kCommitTime, kCommits);
  if (after.contains(kMemory)) figures.memory_bytes = after[kMemory];
  if (after.contains(kCpu))
    figures.cores = (after[kCpu] - before[kCpu]) / (std::prev(end)->first - first->first);
  return figures;
}

}  // namespace ttt::load
