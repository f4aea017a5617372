#include "postgres/postgres_lists.hpp"

#include <fmt/format.h>

namespace ttt::server {
namespace {

// How many rows are looked through in their order, for one page.
constexpr std::int64_t kLiveWindow = 20'000;
constexpr std::int64_t kFinishedWindow = 1'000;
// A search reads on while this many windows like the last would fill its page.
constexpr std::size_t kWindowsWorthReading = 4;

// Every list has the columns of a MatchRow, and then these.
enum ListColumn : std::uint8_t { kCrowd = 5, kRank, kRowsRead };

// The LiveRank, as the index has it.
constexpr std::string_view kLiveRank =
    "(CASE WHEN x_token IS NOT NULL AND o_token IS NOT NULL THEN 3 WHEN queue IS NOT NULL THEN 2 "
    "ELSE 1 END)";

// The window's last row is given whatever it holds, since the next page starts below it.
std::string within_window(std::string_view condition, std::string_view rank,
                          std::string_view crowd) {
  return fmt::format(R"(
    SELECT serial, id, ended_at IS NULL, record, game, crowd, rank, number FROM (
      SELECT *, row_number() OVER () AS number FROM (
        SELECT serial, id, ended_at, record, game, terms, {2} AS crowd, {1} AS rank FROM ttt_matches
        WHERE {0} AND listed AND ({1}, serial) < ($1::bigint, $2) AND {1} >= $6::bigint
        ORDER BY {1} DESC, serial DESC LIMIT $5) ordered) numbered
    WHERE number = $5 OR (crowd >= 0 AND (terms @> $4) IS NOT FALSE) LIMIT $3)",
                     condition, rank, crowd);
}

constexpr const char* kWithTerms = R"(
  WITH found AS MATERIALIZED (
    SELECT ended_at, serial FROM ttt_matches WHERE ended_at IS NOT NULL AND listed AND terms @> $4
  ), page AS MATERIALIZED (
    SELECT * FROM found WHERE (ended_at, serial) < ($1, $2) ORDER BY ended_at DESC, serial DESC LIMIT $3)
  SELECT serial, id, false, record, game, 0, page.ended_at, (SELECT count(*) FROM found)
  FROM page JOIN ttt_matches USING (serial) ORDER BY page.ended_at DESC, serial DESC)";

// Its owner may have saved a newer record meanwhile, and then has given the terms itself.
constexpr const char* kGiveTerms = R"(
  UPDATE ttt_matches old SET terms = string_to_array(new.terms, ' ')::integer[]
  FROM unnest($1::bigint[], $2::text[]) new (serial, terms)
  WHERE old.serial = new.serial AND old.serial = ANY (ARRAY (
    SELECT serial FROM ttt_matches WHERE serial = ANY ($1) AND terms IS NULL FOR UPDATE SKIP LOCKED)))";

// `IS TRUE` keeps the planner from using an index for that condition.
constexpr const char* kNoteCrowds = R"(
  UPDATE ttt_matches old SET spectators = news.count
  FROM unnest($2::bigint[], $3::integer[]) news (serial, count)
  WHERE old.serial = news.serial AND (old.owner = $1) IS TRUE)";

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
  static const std::string live = within_window("ended_at IS NULL", kLiveRank, "spectators");
  static const std::string finished = within_window("ended_at IS NOT NULL", "ended_at", "0");
  const bool is_finished = page.query().finished;
  const auto wanted = static_cast<std::int64_t>(page.room());
  const std::int64_t window = is_finished ? kFinishedWindow : kLiveWindow;
  const postgres::Rows rows = database_.query(
      (is_finished ? finished : live).c_str(),
      {page.cursor().rank, page.cursor().serial, wanted, terms, window, page.lowest_rank()});
  offer(rows, page);
  return rows.size() == wanted ||
         (rows.size() > 0 && rows.integer(rows.size() - 1, kRowsRead) == window);
}

// This index has no order, so all that it finds must be sorted. That is why windows come first:
// they find a page of anything common.
void PostgresLists::fill_by_terms(PageMaker& page, const std::string& terms) {
  const auto wanted = static_cast<std::int64_t>(page.room());
  database_.execute("SET enable_bitmapscan = on");
  const postgres::Rows rows =
      database_.query(kWithTerms, {page.cursor().rank, page.cursor().serial, wanted, terms});
  database_.execute("SET enable_bitmapscan = off");
  offer(rows, page);
  if (rows.size() == wanted) page.cut_short();
}

// Reads on past damaged rows, since a short page would pass for the last.
void PostgresLists::fill_with_newest(PageMaker& page) {
  constexpr const char* kLive = R"(
    SELECT serial, id, true, record, game, spectators, 0, 0 FROM ttt_matches
    WHERE ended_at IS NULL AND listed AND (spectators >= 0 OR queue IS NULL) AND serial < $1
    ORDER BY serial DESC LIMIT $2)";
  constexpr const char* kFinished = R"(
    SELECT serial, id, false, record, game, 0, 0, 0 FROM ttt_matches
    WHERE ended_at IS NOT NULL AND listed AND serial < $1 ORDER BY serial DESC LIMIT $2)";
  while (const auto wanted = static_cast<std::int64_t>(page.room())) {
    const postgres::Rows rows =
        database_.query(page.query().finished ? kFinished : kLive, {page.cursor().serial, wanted});
    offer(rows, page);
    if (rows.size() < wanted) return;
  }
}

void PostgresLists::offer(const postgres::Rows& rows, PageMaker& page) {
  for (int row = 0; row < rows.size(); ++row) {
    const std::int64_t crowd = rows.integer(row, kCrowd);
    page.offer({rows.integer(row, kRank), rows.integer(row, 0)},
               {.record = games_.row_at(rows, row).for_list(),
                .spectators = static_cast<std::uint32_t>(crowd < 0 ? ~crowd : crowd),
                .is_abandoned = crowd < 0});
  }
  if (rows.size() > 0)
    page.spend(price::of(rows.integer(rows.size() - 1, kRowsRead), price::kRowPassedOver));
}

std::size_t PostgresLists::index_some(std::size_t most) {
  const postgres::Rows rows = database_.query(R"(
    SELECT serial, id, ended_at IS NULL, record, game FROM ttt_matches WHERE terms IS NULL AND listed
    ORDER BY serial DESC LIMIT $1)",
                                              {static_cast<std::int64_t>(most)});
  if (rows.size() == 0) return 0;
  postgres::Columns batch(2);
  for (int row = 0; row < rows.size(); ++row) {
    const RecordPtr record = games_.row_at(rows, row).for_list();
    batch.add_row({rows.integer(row, 0), record ? Terms(*record).to_text() : std::string("0")});
  }
  std::vector<postgres::Value> parameters;
  batch.append_to(parameters);
  database_.query(kGiveTerms, parameters);
  return rows.size();
}

// An abandoned match has its count inverted, unless a node of version 0.1 might show that.
void PostgresLists::note(const CrowdNews& crowds, std::int64_t owner, bool has_format_2) {
  postgres::Columns news(2);
  for (const auto& [serial, crowd] : crowds) {
    const std::int64_t count = crowd.spectators;
    news.add_row({serial, crowd.is_abandoned && has_format_2 ? ~count : count});
  }
  std::vector<postgres::Value> parameters{owner};
  news.append_to(parameters);
  database_.query(kNoteCrowds, parameters);
}

}  // namespace ttt::server
