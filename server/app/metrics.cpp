#include "app/metrics.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <limits>

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include "ttt/names.hpp"

namespace ttt::server {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;

class Page {
 public:
  Page& family(const std::string& name, MetricType type, std::string help) {
    families_.push_back(
        {name.starts_with("process_") ? name : "ttt_" + name, std::move(help), type, {}});
    return *this;
  }

  Page& value(auto count, std::vector<ClientMetric::Label> labels = {}) {
    ClientMetric& metric = families_.back().metric.emplace_back();
    metric.label = std::move(labels);
    metric.counter.value = metric.gauge.value = static_cast<double>(count);
    return *this;
  }

  void timings(const Timings& timings) {
    ClientMetric::Histogram& histogram = families_.back().metric.emplace_back().histogram;
    histogram.sample_sum = timings.total_seconds;
    for (std::size_t at = 0; at < timings.counts.size(); ++at) {
      histogram.sample_count += timings.counts[at];
      const bool is_last = at == Timings::kBoundsSeconds.size();
      histogram.bucket.push_back(
          {histogram.sample_count,
           is_last ? std::numeric_limits<double>::infinity() : Timings::kBoundsSeconds[at]});
    }
  }

  std::string render() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

long resident_bytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

}  // namespace

std::string render_metrics(const Counters& counters, const StoreStatus& store, bool is_ready) {
  using enum MetricType;
  Page page;
  page.family("ready", Gauge, "1 while /readyz passes").value(is_ready ? 1 : 0);
  page.family("connections", Gauge, "Open connections").value(counters.connections);
  page.family("channels", Gauge, "Open channels").value(counters.channels);
  page.family("spectators", Gauge, "Channels that are watching").value(counters.spectators);
  page.family("matches", Gauge, "Matches waiting or in play").value(counters.live_matches);
  page.family("matches_in_memory", Gauge, "Live and recently finished matches")
      .value(counters.matches_in_memory);
  page.family("match_bytes", Gauge, "Memory in matches' machines, displays and logs")
      .value(counters.match_bytes);
  page.family("matches_damaged", Gauge, "Stored matches that were found damaged, and set aside")
      .value(counters.damaged_matches);
  page.family("addresses_slowed", Gauge, "Addresses waiting for their budget, on each thread")
      .value(counters.addresses_slowed);
  page.family("work_seconds_total", Counter, "Work charged to addresses")
      .value(static_cast<double>(counters.nanoseconds_charged) / 1e9);
  page.family("timers", Gauge, "Matches with a deadline set").value(counters.timers);
  page.family("connections_total", Counter, "Connections accepted")
      .value(counters.connections_accepted);
  page.family("matches_started_total", Counter, "Matches started").value(counters.matches_started);
  page.family("moves_total", Counter, "Keys played, valid moves or not").value(counters.moves);
  page.family("guest_instructions_total", Counter, "LC-2 instructions run")
      .value(counters.guest_instructions);
  page.family("store_failures_total", Counter, "Commits that failed").value(store.failures);
  page.family("store_read_failures_total", Counter, "Reads that failed").value(store.read_failures);

  page.family("process_cpu_seconds_total", Counter, "User and system time, over all threads")
      .value(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  page.family("process_resident_memory_bytes", Gauge, "Resident memory").value(resident_bytes());

  page.family("nodes", Gauge, "Nodes that hold a lease, as this one sees them")
      .value(counters.nodes);
  page.family("nodes_linked", Gauge, "Those that it can reach, itself included")
      .value(counters.nodes_linked);
  page.family("leases_total", Counter, "Times that it has joined the cluster")
      .value(counters.leases);
  page.family("matches_adopted_total", Counter, "Matches taken over from other nodes")
      .value(counters.matches_adopted);
  page.family("updates_relayed_total", Counter, "Updates sent to other nodes")
      .value(counters.updates_relayed);

  page.family("forfeits_total", Counter, "Matches ended by a limit, by limit")
      .value(counters.grace_forfeits, {{"limit", "grace"}})
      .value(counters.idle_forfeits, {{"limit", "idle_time"}})
      .value(counters.key_forfeits, {{"limit", "keys"}});

  page.family("matches_ended_total", Counter, "Matches ended, by reason");
  for (int reason = 1; reason <= v1::Reason_MAX; ++reason) {
    page.value(counters.matches_ended[reason],
               {{"reason", name_of(static_cast<v1::Reason>(reason))}});
  }
  page.family("refusals_total", Counter, "Errors sent to clients, by cause");
  for (int code = 1; code <= v1::ErrorCode_MAX; ++code) {
    if (!v1::ErrorCode_IsValid(code)) continue;
    page.value(counters.refusals[code], {{"cause", name_of(static_cast<v1::ErrorCode>(code))}});
  }

  page.family("move_latency_seconds", Histogram, "From reading a key to having its update ready")
      .timings(counters.move_latency);
  page.family("commit_seconds", Histogram, "Writing and syncing one group of changes")
      .timings(store.commit_time);
  return page.render();
}

}  // namespace ttt::server
