#include "admin/status.hpp"

#include "app/admin/status.pb.h"
#include "lc2/text.hpp"
#include "model/rulings.hpp"
#include "net/networks.hpp"
#include "ttt/json.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostAddresses = 10;
constexpr int kMostDamaged = 1000;

using UsageByNetwork = std::map<std::uint64_t, AddressUsage>;

admin::Status status_of_lobby(Shard& shard) {
  admin::Status status;
  status.set_format(static_cast<std::uint32_t>(shard.format()));
  for (const auto& [node, address] : shard.members()) {
    admin::Status::Node& out = *status.add_nodes();
    out.set_id(static_cast<std::uint32_t>(node));
    out.set_address(to_string(address));
  }
  for (const auto& [match, why] : shard.lobby().damaged()) {
    if (status.damaged_matches_size() == kMostDamaged) break;
    admin::Status::Damaged& out = *status.add_damaged_matches();
    out.set_match(to_string(match));
    out.set_why(lc2::printable(why));
  }
  return status;
}

void add_busiest(const UsageByNetwork& usage, admin::Status& status) {
  std::vector<std::pair<std::uint64_t, AddressUsage>> busiest(
      std::min(usage.size(), kMostAddresses));
  std::partial_sort_copy(usage.begin(), usage.end(), busiest.begin(), busiest.end(),
                         [](const auto& one, const auto& other) {
                           return std::pair(one.second.work, one.second.connections) >
                                  std::pair(other.second.work, other.second.connections);
                         });
  for (const auto& [network, used] : busiest) {
    admin::Status::Address& out = *status.add_busiest_addresses();
    out.set_address(format_network_range(network, network));
    out.set_connections(used.connections);
    out.set_work_seconds(std::chrono::duration<double>(used.work).count());
  }
}

admin::Status gather(const Admin::Reach& reach) {
  admin::Status status = reach.ask(kLobbyShard, status_of_lobby);
  status.set_version(TTT_VERSION);
  status.set_store(lc2::printable(reach.store_name));
  status.set_store_working((reach.store == nullptr || reach.store->status().is_working) &&
                           (!reach.settings.is_cluster || !status.nodes().empty()));
  Counters total;
  const auto usage = std::make_shared<UsageByNetwork>();
  for (std::size_t shard = 0; shard < reach.workers.size(); ++shard) {
    total += reach.ask(shard, [usage](Shard& own) {
      own.gateway().count(*usage);
      return own.counters();
    });
  }
  add_busiest(*usage, status);

  const auto narrow = [](auto count) { return static_cast<std::uint32_t>(count); };
  admin::Status::Counts& counts = *status.mutable_counts();
  counts.set_connections(narrow(total.connections));
  counts.set_spectators(narrow(total.spectators));
  counts.set_live_matches(narrow(total.live_matches));
  counts.set_matches_in_memory(narrow(total.matches_in_memory));
  counts.set_moves(static_cast<double>(total.moves));
  counts.set_damaged_matches(narrow(total.damaged_matches));
  counts.set_bans(narrow(bans_in(*reach.shared(), reach.settings.unix_microseconds()).size()));
  return status;
}

}  // namespace

std::string describe_status(const Admin::Reach& reach, bool as_json) {
  const admin::Status status = gather(reach);
  if (as_json) return to_json(status) + '\n';
  const admin::Status::Counts& counts = status.counts();
  std::string text = fmt::format("version: {}\nstore: {}{}\n", status.version(), status.store(),
                                 status.store_working() ? "" : " (failing)");
  if (reach.settings.has_store) text += fmt::format("format: {}\n", status.format());
  for (const auto& node : status.nodes())
    text += fmt::format("node: {} at {}\n", node.id(), node.address());
  text += fmt::format(
      "connections: {}\nspectators: {}\nlive matches: {}\nmatches in memory: {}\nmoves: "
      "{:.0f}\nbans: {}\ndamaged matches: {}\n",
      counts.connections(), counts.spectators(), counts.live_matches(), counts.matches_in_memory(),
      counts.moves(), counts.bans(), counts.damaged_matches());
  for (const auto& each : status.damaged_matches())
    text += fmt::format("  {}  {}\n", each.match(), each.why());
  if (status.busiest_addresses_size() > 0) text += "busiest addresses:\n";
  for (const auto& each : status.busiest_addresses()) {
    text += fmt::format("  {:<24} {:>6} connected {:>10.3f} s of work\n", each.address(),
                        each.connections(), each.work_seconds());
  }
  return text;
}

}  // namespace ttt::server
