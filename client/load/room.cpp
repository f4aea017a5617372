#include "load/room.hpp"

#include <fstream>

#include <fmt/format.h>

#include "lc2/files.hpp"

namespace ttt::load {
namespace {

constexpr std::size_t kMostPeople = 20'000'000;

std::size_t own_descriptors(const Plan& plan) {
  return 12 + std::size_t{4} * plan.threads;
}

std::size_t local_ports() {
  std::size_t first = 1024;
  std::size_t last = 65535;
  std::ifstream("/proc/sys/net/ipv4/ip_local_port_range") >> first >> last;
  return last - first + 1;
}

}  // namespace

void check_room_for(const Plan& plan) {
  if (const std::size_t limit = lc2::raise_descriptor_limit();
      plan.sockets() + own_descriptors(plan) > limit) {
    throw std::runtime_error(fmt::format(
        "{} sockets would pass the limit of {} open descriptors; share fewer with --connections, "
        "or raise 'ulimit -n'",
        plan.sockets(), limit));
  }
  if (plan.people() > kMostPeople) {
    throw std::runtime_error(
        fmt::format("one run can have at most {} players and spectators", kMostPeople));
  }
}

std::optional<std::string> share_sockets_to_fit(Plan& plan, const Routes& routes) {
  // A server under the same limit keeps nearly a third of its descriptors for other things.
  const std::size_t limit = lc2::raise_descriptor_limit();
  const std::size_t by_descriptors = (limit - std::min(limit, own_descriptors(plan))) * 2 / 3;
  // Linux is slow to find a free port once half of them are in use for one address.
  const std::size_t by_ports = local_ports() / 2 * routes.usual.addresses.size();
  const std::size_t most = std::max<std::size_t>(plan.threads, std::min(by_descriptors, by_ports));
  if (plan.connections > 0 || plan.people() <= most) return std::nullopt;
  plan.connections = static_cast<std::uint32_t>(most);
  return fmt::format(
      "{} people shared {} sockets, for want of {}; that is a little cheaper for the server than a "
      "socket each",
      plan.people(), most,
      by_descriptors <= by_ports ? "descriptors ('ulimit -n')"
                                 : "ports (net.ipv4.ip_local_port_range)");
}

}  // namespace ttt::load
