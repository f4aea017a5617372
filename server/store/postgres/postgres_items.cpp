#include "postgres/postgres_items.hpp"

#include "store/codec.hpp"

namespace ttt::server {
namespace {

using postgres::Plan;

std::string selecting_items(std::string_view rest) {
  return "SELECT kind, key, value, scope, parent, expires_at, ended_at FROM ttt_items " +
         std::string(rest);
}

// Gives the actors that this node has just adopted, and those of its own that have results waiting.
constexpr const char* kSweepActors = R"(
  WITH lease AS (
    SELECT FROM ttt_nodes WHERE id = $1 AND expires_at > clock_timestamp() FOR KEY SHARE
  ), adopted AS (
    UPDATE ttt_items SET owner = $1 WHERE ctid = ANY (ARRAY (
      SELECT ctid FROM ttt_items
      WHERE owner = ANY (ARRAY (SELECT id FROM ttt_departed)) AND abs(coalesce(parent, 0) % $3) = $2
        AND EXISTS (SELECT FROM lease)
      FOR UPDATE SKIP LOCKED))
    RETURNING parent)
  SELECT parent FROM adopted UNION ALL
  SELECT parent FROM ttt_items head WHERE owner = $1
    AND (SELECT true FROM ttt_items WHERE parent = head.parent AND kind = $4 LIMIT 1))";

constexpr const char* kRemoveExpired = R"(
  WITH removed AS (
    DELETE FROM ttt_items WHERE ctid = ANY (ARRAY (
      SELECT ctid FROM ttt_items WHERE expires_at <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING 1)
  SELECT count(*) FROM removed)";

constexpr const char* kRemoveEnded = R"(
  WITH ended AS MATERIALIZED (
    SELECT ctid AS place, parent FROM ttt_items WHERE ended_at < $1 LIMIT $2 FOR UPDATE SKIP LOCKED
  ), alone AS (
    DELETE FROM ttt_items WHERE ctid = ANY (ARRAY (SELECT place FROM ended WHERE parent IS NULL))
  ), families AS (DELETE FROM ttt_items WHERE parent = ANY (ARRAY (SELECT parent FROM ended)))
  SELECT count(*) FROM ended)";

}  // namespace

std::vector<Item> PostgresItems::select(const std::string& sql,
                                        const std::vector<postgres::Value>& parameters) {
  const postgres::Rows rows = database_.query(Plan::kByIndex, sql.c_str(), parameters);
  std::vector<Item> items(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    items[row] = {.kind = std::string(rows.text(row, 0)),
                  .key = rows.bytes(row, 1),
                  .value = rows.bytes(row, 2),
                  .scope = static_cast<Item::Scope>(rows.integer(row, 3)),
                  .parent = static_cast<Id>(rows.integer(row, 4)),
                  .expires_at = time_from_column(rows.integer(row, 5)),
                  .ended_at = time_from_column(rows.integer(row, 6))};
  }
  return items;
}

std::vector<Item> PostgresItems::read(const ItemQuery& query) {
  using postgres::Bytes;
  const auto in_range = [this](const ItemsInRange& range) {
    static const std::string sql =
        selecting_items("WHERE kind = $1 AND key >= $2 AND key < $3 ORDER BY key LIMIT $4");
    return select(sql, {range.kind, Bytes{range.from}, Bytes{range.below}, range.most});
  };
  const auto of_parent = [this](const ItemsOfParent& family) {
    static const std::string all = selecting_items("WHERE parent = $1 ORDER BY version");
    static const std::string some =
        selecting_items("WHERE parent = $1 AND kind = $2 ORDER BY version");
    const auto parent = static_cast<std::int64_t>(family.parent);
    return family.kind.empty() ? select(all, {parent}) : select(some, {parent, family.kind});
  };
  const auto in_scope = [this](const ItemsInScope& all) {
    static const std::string shared = selecting_items("WHERE scope = 1");
    static const std::string owned = selecting_items("WHERE owner = $1");
    return all.scope == Item::Scope::kShared ? select(shared, {}) : select(owned, {node_});
  };
  return std::visit(Overloaded{in_range, of_parent, in_scope}, query);
}

void PostgresItems::sweep(const Sweep& sweep, Swept& swept) {
  const postgres::Rows actors =
      database_.query(Plan::kByIndex, kSweepActors,
                      {node_, sweep.share, sweep.share_count, kind_name<items::Result>()});
  for (int row = 0; row < actors.size(); ++row) {
    swept.actors.push_back(static_cast<Id>(actors.integer(row, 0)));
  }
  const postgres::Rows state =
      database_.query(Plan::kByIndex, "SELECT format, shared_version FROM ttt_cluster, ttt_state");
  if (state.size() != 1) throw StoreError("its table ttt_cluster or ttt_state is damaged");
  swept.format = static_cast<Format>(state.integer(0, 0));
  if (std::exchange(shared_version_, state.integer(0, 1)) != state.integer(0, 1)) {
    swept.shared = read(ItemsInScope{Item::Scope::kShared});
  }
}

std::size_t PostgresItems::remove_expired(Serial now, std::size_t most) {
  return database_.query(Plan::kByIndex, kRemoveExpired, {now, static_cast<std::int64_t>(most)})
      .integer(0, 0);
}

std::size_t PostgresItems::remove_ended_before(Serial time, std::size_t most) {
  return database_.query(Plan::kByIndex, kRemoveEnded, {time, static_cast<std::int64_t>(most)})
      .integer(0, 0);
}

}  // namespace ttt::server
