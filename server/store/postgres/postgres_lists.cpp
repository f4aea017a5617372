#include "postgres/postgres_lists.hpp"

#include <fmt/format.h>

namespace ttt::server {
namespace {

using postgres::Plan;

// How many rows are looked through in their order, for one page.
constexpr std::int64_t kLiveWindow = 20'000;
constexpr std::int64_t kFinishedWindow = 1'000;
// A search reads on while this many windows like the last would fill its page.
constexpr std::size_t kWindowsWorthReading = 4;

// Every list has the columns of a MatchRow, and then these.
enum ListColumn : std::uint8_t { kSpectators = 5, kIsAbandoned, kRank, kRowsRead };

// The LiveRank, as the index has it.
constexpr std::string_view kLiveRank =
    "(CASE WHEN x_token IS NOT NULL AND o_token IS NOT NULL THEN 3 WHEN queue IS NOT NULL THEN 2 "
    "ELSE 1 END)";

// The window's last row is given whatever it holds, since the next page starts below it. Here and
// below, the operator is named in full because an extension such as intarray may add another.
std::string within_window(std::string_view condition, std::string_view rank,
                          std::string_view attendance) {
  return fmt::format(R"(
    SELECT serial, id, ended_at IS NULL, record, game, watching, abandoned, rank, number FROM (
      SELECT *, row_number() OVER () AS number FROM (
        SELECT serial, id, ended_at, record, game, terms, {2}, {1} AS rank FROM ttt_matches
        WHERE {0} AND listed AND ({1}, serial) < ($1::bigint, $2) AND {1} >= $6::bigint
        ORDER BY {1} DESC, serial DESC LIMIT $5) ordered) numbered
    WHERE number = $5 OR (NOT abandoned AND (terms OPERATOR (pg_catalog.@>) $4::integer[]) IS NOT FALSE) LIMIT $3)",
                     condition, rank, attendance);
}

constexpr const char* kWithTerms = R"(
  WITH found AS MATERIALIZED (
    SELECT ended_at, serial FROM ttt_matches WHERE ended_at IS NOT NULL AND listed
      AND terms OPERATOR (pg_catalog.@>) $4::integer[]
  ), page AS MATERIALIZED (
    SELECT * FROM found WHERE (ended_at, serial) < ($1, $2) ORDER BY ended_at DESC, serial DESC LIMIT $3)
  SELECT serial, id, false, record, game, 0, false, ended_at, (SELECT count(*) FROM found)
  FROM page, LATERAL (SELECT id, record, game FROM ttt_matches WHERE serial = page.serial LIMIT 1) found_match
  ORDER BY ended_at DESC, serial DESC)";

// A live match's owner may have saved a newer record meanwhile, and then has given the terms
// itself.
constexpr const char* kGiveTerms = R"(
  UPDATE ttt_matches
  SET terms = string_to_array(($2::text[])[array_position($1::bigint[], serial)], ' ')::integer[]
  WHERE serial = ANY (ARRAY (
    SELECT serial FROM ttt_matches WHERE serial = ANY ($1) AND (terms IS NULL OR ended_at IS NOT NULL)
    FOR UPDATE SKIP LOCKED)))";

// `IS TRUE` keeps the planner from using an index for that condition.
constexpr const char* kNoteAttendance = R"(
  UPDATE ttt_matches SET watching = ($3::integer[])[array_position($2::bigint[], serial)],
                         abandoned = ($4::boolean[])[array_position($2, serial)]
  WHERE serial = ANY ($2) AND (owner = $1) IS TRUE)";

}  // namespace

void PostgresLists::fill(PageMaker& page) {
  const ListQuery& query = page.query();
  if (!query.is_for_lobby) return fill_with_newest(page);

  std::string terms = '{' + query.search.terms().to_text() + '}';
  std::ranges::replace(terms, ' ', ',');
  const bool is_search = !query.search.accepts_all();
  if (is_search) page.spend(price::kStoreSearch);
  for (std::size_t room = page.room(); fill_from_window(page, terms); room = page.room()) {
    if (!is_search || !query.finished || page.room() == 0) return page.cut_short();
    const std::size_t found = room - page.room();
    if (found * kWindowsWorthReading < page.room()) return fill_by_terms(page, terms);
  }
}

// Returns whether there may be more below.
bool PostgresLists::fill_from_window(PageMaker& page, const std::string& terms) {
  static const std::string live =
      within_window("ended_at IS NULL", kLiveRank, "watching, abandoned");
  static const std::string finished =
      within_window("ended_at IS NOT NULL", "ended_at", "0 AS watching, false AS abandoned");
  const bool is_finished = page.query().finished;
  const auto wanted = static_cast<std::int64_t>(page.room());
  const std::int64_t window = is_finished ? kFinishedWindow : kLiveWindow;
  const postgres::Rows rows = database_.query(
      Plan::kInIndexOrder, (is_finished ? finished : live).c_str(),
      {page.cursor().rank, page.cursor().serial, wanted, terms, window, page.lowest_rank()});
  offer(rows, page);
  return rows.size() == wanted ||
         (rows.size() > 0 && rows.integer(rows.size() - 1, kRowsRead) == window);
}

// This index has no order, so all that it finds must be sorted. That is why windows come first:
// they find a page of anything common.
void PostgresLists::fill_by_terms(PageMaker& page, const std::string& terms) {
  const auto wanted = static_cast<std::int64_t>(page.room());
  const postgres::Rows rows = database_.query(
      Plan::kByBitmap, kWithTerms, {page.cursor().rank, page.cursor().serial, wanted, terms});
  offer(rows, page);
  if (rows.size() == wanted) page.cut_short();
}

// Reads on past damaged rows, since a short page would pass for the last.
void PostgresLists::fill_with_newest(PageMaker& page) {
  constexpr const char* kLive = R"(
    SELECT serial, id, true, record, game, watching, abandoned, 0, 0 FROM ttt_matches
    WHERE ended_at IS NULL AND listed AND (NOT abandoned OR queue IS NULL) AND serial < $1
    ORDER BY serial DESC LIMIT $2)";
  constexpr const char* kFinished = R"(
    SELECT serial, id, false, record, game, 0, false, 0, 0 FROM ttt_matches
    WHERE ended_at IS NOT NULL AND listed AND serial < $1 ORDER BY serial DESC LIMIT $2)";
  while (const auto wanted = static_cast<std::int64_t>(page.room())) {
    const postgres::Rows rows =
        database_.query(Plan::kInIndexOrder, page.query().finished ? kFinished : kLive,
                        {page.cursor().serial, wanted});
    offer(rows, page);
    if (rows.size() < wanted) return;
  }
}

void PostgresLists::offer(const postgres::Rows& rows, PageMaker& page) {
  for (int row = 0; row < rows.size(); ++row) {
    page.offer({rows.integer(row, kRank), rows.integer(row, 0)},
               {.record = games_.row_at(rows, row).for_list(),
                .spectators = static_cast<std::uint32_t>(
                    std::max<std::int64_t>(rows.integer(row, kSpectators), 0)),
                .is_abandoned = rows.flag(row, kIsAbandoned)});
  }
  if (rows.size() > 0)
    page.spend(price::of(rows.integer(rows.size() - 1, kRowsRead), price::kRowPassedOver));
}

std::size_t PostgresLists::index_some(std::size_t most) {
  constexpr const char* kWithoutTerms = R"(
    SELECT serial, id, ended_at IS NULL, record, game, '' FROM ttt_matches WHERE terms IS NULL AND listed
    ORDER BY serial DESC LIMIT $1)";
  constexpr const char* kWithOldTerms = R"(
    SELECT serial, id, false, record, game, array_to_string(terms, ' ') FROM ttt_matches
    WHERE ended_at IS NOT NULL AND listed AND serial < $1 ORDER BY serial DESC LIMIT $2)";
  const auto limit = static_cast<std::int64_t>(most);
  const postgres::Rows lacking = database_.query(Plan::kInIndexOrder, kWithoutTerms, {limit});
  give_terms(lacking);
  if (lacking.size() == limit) return most;

  const Serial below =
      database_.query(Plan::kByIndex, "SELECT max(reindex_below) FROM ttt_state").integer(0, 0);
  if (below == 0) return lacking.size();
  const postgres::Rows old =
      database_.query(Plan::kInIndexOrder, kWithOldTerms, {below, limit - lacking.size()});
  give_terms(old);
  const auto next = old.size() > 0 ? std::optional(old.integer(old.size() - 1, 0)) : std::nullopt;
  database_.query(Plan::kByIndex,
                  "UPDATE ttt_state SET reindex_below = $2 WHERE reindex_below = $1",
                  {below, next});
  return lacking.size() + old.size();
}

// After the columns of a MatchRow, each row has the terms that it has now.
void PostgresLists::give_terms(const postgres::Rows& rows) {
  postgres::Columns batch(2);
  bool has_any = false;
  for (int row = 0; row < rows.size(); ++row) {
    const RecordPtr record = games_.row_at(rows, row).for_list();
    const std::string terms = record ? SearchTerms(*record).to_text() : "0";
    if (terms == rows.text(row, 5)) continue;
    batch.add_row({rows.integer(row, 0), terms});
    has_any = true;
  }
  std::vector<postgres::Value> parameters;
  batch.append_to(parameters);
  if (has_any) database_.query(Plan::kByIndex, kGiveTerms, parameters);
}

void PostgresLists::note(const AttendanceNews& news, std::int64_t owner) {
  postgres::Columns columns(3);
  for (const auto& [serial, attendance] : news) {
    columns.add_row({serial, attendance.spectators, std::int64_t{attendance.is_abandoned}});
  }
  std::vector<postgres::Value> parameters{owner};
  columns.append_to(parameters);
  database_.query(Plan::kByIndex, kNoteAttendance, parameters);
}

}  // namespace ttt::server
