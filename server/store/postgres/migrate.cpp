#include "postgres/migrate.hpp"

#include <thread>

#include <fmt/format.h>

namespace ttt::server {
namespace {

// Every release takes the advisory lock (this, 0) to migrate. Version 0.1 also holds (this, ID) for
// as long as its lease. Later nodes hold (the table of nodes, ID).
constexpr std::int32_t kLockSpace = 0x4C433254;  // "LC2T"

constexpr std::size_t kFirstWithState = 3;  // The migration that made ttt_state.

bool has_table(postgres::Connection& database, const std::string& name) {
  return database
      .query(postgres::Plan::kFree,
             "SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = $1 "
             "AND schemaname = ANY (current_schemas(false)))",
             {name})
      .flag(0, 0);
}

// The last format whose `prepare` has run. The first two had only that half, and left no such note.
std::size_t prepared_format_of(postgres::Connection& database) {
  if (!has_table(database, "ttt_state")) return 0;
  return database.query(postgres::Plan::kFree, "SELECT max(prepared) FROM ttt_state").integer(0, 0);
}

// Whether a node holds a lease that knows no format newer than this one.
bool is_held_at(postgres::Connection& database, std::size_t format) {
  constexpr const char* kOfVersion01 = R"(
    SELECT EXISTS (
      SELECT FROM ttt_nodes WHERE expires_at > clock_timestamp()
        AND pg_try_advisory_xact_lock_shared('ttt_nodes'::regclass::integer, id)
        AND NOT pg_try_advisory_xact_lock_shared($1, id)))";
  constexpr const char* kOfLaterVersions = R"(
    SELECT EXISTS (
      SELECT FROM ttt_nodes LEFT JOIN ttt_node_formats ON node = id
      WHERE coalesce(format, 2) <= $1 AND expires_at > clock_timestamp()
        AND NOT pg_try_advisory_xact_lock_shared('ttt_nodes'::regclass::integer, id)))";
  if (format == 0) return false;
  if (format == 1)
    return database.query(postgres::Plan::kFree, kOfVersion01, {kLockSpace}).flag(0, 0);
  return database
      .query(postgres::Plan::kFree, kOfLaterVersions, {static_cast<std::int64_t>(format)})
      .flag(0, 0);
}

// Returns false, having run only `prepare`, if older nodes hold the database at `format`.
bool raise_from(postgres::Connection& database, std::size_t format, const Migration& migration) {
  // Version 0.1 would not notice the tables changing, so it is kept out from the start.
  if (format == 1) database.execute("LOCK ttt_nodes IN SHARE ROW EXCLUSIVE MODE");
  if (format == 1 && is_held_at(database, format)) return false;
  if (prepared_format_of(database) <= format) {
    database.execute(migration.prepare);
    if (format + 1 >= kFirstWithState) {
      database.execute(fmt::format("UPDATE ttt_state SET prepared = {}", format + 1));
    }
  }
  if (is_held_at(database, format)) return false;
  if (*migration.finish != '\0') database.execute(migration.finish);
  // This lock holds up renewals, so it comes last. An older node that joins from now on will see
  // the new format, and leave.
  database.execute("LOCK ttt_nodes IN SHARE ROW EXCLUSIVE MODE");
  if (is_held_at(database, format)) throw postgres::Busy("an older node has just joined");
  return true;
}

}  // namespace

std::size_t format_of(postgres::Connection& database) {
  if (!has_table(database, "ttt_cluster")) return 0;
  const postgres::Rows rows =
      database.query(postgres::Plan::kFree, "SELECT format FROM ttt_cluster");
  if (rows.size() != 1) throw StoreError("its table ttt_cluster is damaged");
  return rows.integer(0, 0);
}

void try_to_migrate(const postgres::Url& url, std::span<const Migration> migrations) {
  postgres::Connection database(url.with_new_session_name(), postgres::kNoTimeLimit);
  if (format_of(database) == migrations.size()) return;
  // If this node dies halfway, the database must not go on holding its locks.
  database.execute(fmt::format(R"(
    BEGIN; SET LOCAL idle_in_transaction_session_timeout = '5s';
    SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock({}, 0); SET LOCAL lock_timeout = '200ms')",
                               kLockSpace));
  const std::size_t first_format = format_of(database);
  check_format(first_format, migrations.size());
  std::size_t format = first_format;
  while (format < migrations.size() && raise_from(database, format, migrations[format])) ++format;
  if (format + 1 < migrations.size()) {
    throw StoreError(fmt::format(
        "nodes of version 0.{} are still running on it, and this version cannot run beside them; "
        "stop all of those first",
        format));
  }
  if (format > first_format)
    database.execute(fmt::format("UPDATE ttt_cluster SET format = {}", format));
  database.execute("COMMIT");
}

void migrate(const postgres::Url& url, const Log& log, std::span<const Migration> migrations) {
  for (bool has_said_so = false;; std::this_thread::sleep_for(std::chrono::seconds(1))) {
    try {
      return try_to_migrate(url, migrations);
    } catch (const postgres::Busy& busy) {
      if (!std::exchange(has_said_so, true))
        log.info("waiting to migrate the database: {}", busy.what());
    }
  }
}

}  // namespace ttt::server
