#include "load/obstacles.hpp"

#include "ttt/names.hpp"

namespace ttt::load {
namespace {

const char* way_past(v1::ErrorCode limit) {
  switch (limit) {
    case v1::ERROR_CODE_TOO_MANY_MATCHES: return "raise its --max-matches";
    case v1::ERROR_CODE_TOO_MANY_SPECTATORS: return "raise its --max-spectators";
    case v1::ERROR_CODE_TOO_MANY_CONNECTIONS:
      return "raise its --max-connections and 'ulimit -n', or share sockets with --connections";
    case v1::ERROR_CODE_TOO_MANY_CONNECTIONS_FROM_ADDRESS:
    case v1::ERROR_CODE_TOO_MANY_MATCHES_FROM_ADDRESS:
    case v1::ERROR_CODE_TOO_MANY_CHANNELS:
    case v1::ERROR_CODE_TOO_MANY_FRAMES:
    case v1::ERROR_CODE_OVER_BUDGET: return "add this machine to its --exempt";
    default: return nullptr;
  }
}

const char* way_to_avoid(v1::ErrorCode mistake) {
  switch (mistake) {
    case v1::ERROR_CODE_UNKNOWN_INVITE: return "every --server must have the same matches";
    case v1::ERROR_CODE_KEY_IGNORED: return "leave that key out of --keys";
    case v1::ERROR_CODE_EVENT_CLOSED: return "lower --entrants or --duration, or raise --think";
    default: return nullptr;
  }
}

}  // namespace

void note_remedy(v1::ErrorCode code, Results& results) {
  const std::string start = "the server refused with " + name_of(code) + "; ";
  if (const char* remedy = way_past(code)) results.add_obstacle({"server_limit", start + remedy});
  if (const char* remedy = way_to_avoid(code)) results.limits_hit.insert(start + remedy);
}

void note_remedy(const client::Hangup& hangup, Results& results) {
  note_remedy(hangup.code, results);
  if (hangup.cause == std::errc::too_many_files_open ||
      hangup.cause == std::errc::too_many_files_open_in_system) {
    results.add_obstacle({"descriptors",
                          "ttt-load ran out of descriptors; raise 'ulimit -n', or share sockets "
                          "with --connections"});
  } else if (hangup.cause == std::errc::address_not_available) {
    results.add_obstacle({"ports",
                          "this machine ran out of ports; widen net.ipv4.ip_local_port_range, name "
                          "more server addresses, or share sockets with --connections"});
  }
}

}  // namespace ttt::load
