#include "postgres/lease.hpp"

#include "postgres/postgres_schema.hpp"
#include "store/store.hpp"

namespace ttt::server {
namespace {

// A session that was given up on may linger, as when its commit waits for a standby that is down.
constexpr const char* kEndEarlierSessions = R"(
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid())";

// The lock comes first, since a row without it is taken for a node that has gone.
constexpr const char* kJoin = R"(
  WITH node AS (SELECT nextval('ttt_node_ids')::integer AS id),
       locked AS (SELECT id, pg_advisory_lock($1, id) FROM node)
  INSERT INTO ttt_nodes
  SELECT id, $2, clock_timestamp() + $3 * interval '1 ms' FROM locked
  RETURNING id, (SELECT secret FROM ttt_cluster), (SELECT format FROM ttt_cluster))";

// Every commit holds a share of its node's row, so none is under way when that row is deleted, and
// none can follow.
constexpr const char* kRenew = R"(
  WITH renewed AS (
    UPDATE ttt_nodes SET expires_at = clock_timestamp() + $3 * interval '1 ms'
    WHERE id = $2 AND expires_at > clock_timestamp() RETURNING id
  ), ended AS (
    DELETE FROM ttt_nodes WHERE id IN (
      SELECT id FROM ttt_nodes
      WHERE id <> $2
        AND (expires_at <= clock_timestamp() OR pg_try_advisory_xact_lock_shared($1, id))
      FOR UPDATE SKIP LOCKED)
    RETURNING id
  ), noted AS (INSERT INTO ttt_departed SELECT id FROM ended)
  SELECT id, address FROM ttt_nodes
  WHERE EXISTS (SELECT FROM renewed) AND id NOT IN (SELECT id FROM ended) ORDER BY id)";

}  // namespace

Lease::Lease(const postgres::Url& url, Address address, Duration length)
    : database_(url, length), address_(std::move(address)), length_(length) {
  database_.query(kEndEarlierSessions);
  if (is_wildcard(address_)) address_.host = database_.own_host().value_or("127.0.0.1");
  const postgres::Rows row =
      database_.query(kJoin, {kLockSpace, to_string(address_), length_.count()});
  check_format(row.integer(0, 2), postgres_migrations().size());
  term_ = {static_cast<NodeId>(row.integer(0, 0)), std::string(row.text(0, 1))};
  // A crash ends every lease anyway, so a renewal need not wait for the disk.
  database_.execute("SET synchronous_commit = off");
}

std::vector<Member> Lease::renew() {
  const postgres::Rows rows =
      database_.query(kRenew, {kLockSpace, static_cast<std::int64_t>(term_.node), length_.count()});
  if (rows.size() == 0) database_.fail("it ran out before it was renewed");
  std::vector<Member> members;
  members.reserve(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    members.push_back(
        {static_cast<NodeId>(rows.integer(row, 0)), parse_address(rows.text(row, 1))});
  }
  return members;
}

}  // namespace ttt::server
