#include "postgres/lease.hpp"

namespace ttt::server {
namespace {

// A session that was given up on may linger, as when its commit waits for a standby that is down.
constexpr const char* kEndEarlierSessions = R"(
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid())";

// The lock comes first, since a row with no lock is taken for a node that has gone. The first lease
// is long, since this commit may wait for the disk or a standby.
constexpr const char* kJoin = R"(
  WITH node AS (SELECT nextval('ttt_node_ids')::integer AS id),
       locked AS (SELECT id, pg_advisory_lock('ttt_nodes'::regclass::integer, id) FROM node),
       known AS (INSERT INTO ttt_node_formats SELECT id, $1 FROM locked)
  INSERT INTO ttt_nodes
  SELECT id, $2, clock_timestamp() + $3 * interval '1 ms' FROM locked
  RETURNING id, (SELECT secret FROM ttt_cluster), (SELECT format FROM ttt_cluster))";

// Every commit holds a shared lock on its node's row. So when that row is deleted, no commit of
// that node's is under way, and none can follow.
//
// It gives the nodes that are left. For each it says whether its lease has run out all the same,
// and whether it knows a newer format than the cluster has.
constexpr const char* kRenew = R"(
  WITH renewed AS (
    UPDATE ttt_nodes SET expires_at = clock_timestamp() + $2 * interval '1 ms'
    WHERE id = $1 AND expires_at > clock_timestamp() RETURNING id
  ), ended AS (
    DELETE FROM ttt_nodes WHERE id IN (
      SELECT id FROM ttt_nodes
      WHERE id <> $1 AND (expires_at <= clock_timestamp() OR
                          pg_try_advisory_xact_lock_shared('ttt_nodes'::regclass::integer, id))
      FOR UPDATE SKIP LOCKED)
    RETURNING id
  ), noted AS (INSERT INTO ttt_departed SELECT id FROM ended ON CONFLICT DO NOTHING)
  SELECT id, address, id <> $1 AND expires_at <= statement_timestamp(),
    (SELECT format FROM ttt_node_formats WHERE node = id) > (SELECT format FROM ttt_cluster)
  FROM ttt_nodes
  WHERE EXISTS (SELECT FROM renewed) AND id NOT IN (SELECT id FROM ended) ORDER BY id)";

// A node's writer is known by the lock on its ID's negative.
constexpr const char* kMarkWriter =
    "SELECT pg_advisory_lock('ttt_nodes'::regclass::integer, -$1::integer)";

// If its machine died in the middle of a statement, the database would hold that transaction open,
// and with it the node's row and matches, until TCP gave up.
constexpr const char* kEndWriter = R"(
  SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
  WHERE locktype = 'advisory' AND datname = current_database() AND usename = session_user
    AND classid = 'ttt_nodes'::regclass AND objid = (-$1::integer)::oid AND objsubid = 2)";

}  // namespace

// Connecting can take longer than a lease lasts, so both connections come first.
Lease::Lease(const postgres::Url& url, Address address, Duration length)
    : database_(url, 3 * length), address_(std::move(address)), length_(length) {
  database_.query(postgres::Plan::kFree, kEndEarlierSessions);
  writer_.emplace(url, std::chrono::seconds(20));
  if (is_wildcard(address_)) address_.host = database_.own_host().value_or("127.0.0.1");
  const postgres::Rows row = database_.query(
      postgres::Plan::kFree, kJoin,
      {static_cast<std::int64_t>(kNewestFormat), to_string(address_), 3 * length_.count()});
  check_format(row.integer(0, 2), static_cast<std::size_t>(kNewestFormat));
  identity_ = {static_cast<NodeId>(row.integer(0, 0)), std::string(row.text(0, 1))};
  writer_->query(postgres::Plan::kFree, kMarkWriter, {row.integer(0, 0)});
  // A crash ends every lease anyway, so a renewal need not wait for the disk.
  database_.execute("SET synchronous_commit = off");
  database_.set_patience(length);
}

std::vector<Member> Lease::renew() {
  const postgres::Rows rows = database_.query(
      postgres::Plan::kFree, kRenew, {static_cast<std::int64_t>(identity_.node), length_.count()});
  if (rows.size() == 0) database_.fail("it ran out before it was renewed");
  std::vector<Member> members;
  can_raise_format_ = true;
  for (int row = 0; row < rows.size(); ++row) {
    if (rows.flag(row, 2)) {
      database_.query(postgres::Plan::kFree, kEndWriter, {rows.integer(row, 0)});
    } else {
      can_raise_format_ &= rows.flag(row, 3);
      members.push_back(
          {static_cast<NodeId>(rows.integer(row, 0)), parse_address(rows.text(row, 1))});
    }
  }
  return members;
}

}  // namespace ttt::server
