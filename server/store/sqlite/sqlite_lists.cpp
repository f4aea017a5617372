#include "sqlite/sqlite_lists.hpp"

#include <fmt/format.h>

namespace ttt::server {

sqlite::Statement SqliteLists::select(std::string_view rest) {
  return {database_, fmt::format("{}, {}", kSelectMatch, rest).c_str()};
}

void SqliteLists::fill(PageMaker& page) {
  const ListQuery& query = page.query();
  if (!query.is_for_lobby) return offer(newest_.query(page.cursor().serial), page);
  if (query.search.accepts_all()) return offer(last_ended_.query(page.cursor().rank, 0), page);

  page.spend(price::kStoreSearch);
  offer(last_ended_.query(page.cursor().rank, last_indexed()), page);
  const std::string terms = query.search.terms().to_text();
  offer(with_terms_.query(page.cursor().rank, terms), page);
}

void SqliteLists::offer(sqlite::Statement::Rows rows, PageMaker& page) {
  constexpr int kMostRowsChecked = 2'000;
  for (int count = 0; page.room() > 0 && rows.next(); ++count) {
    page.offer({rows.integer(5), rows.integer(0)}, {read_row_(rows).for_list()});
    page.spend(price::kRowPassedOver);
    if (count == kMostRowsChecked && page.query().is_for_lobby) page.cut_short();
  }
}

std::int64_t SqliteLists::last_indexed() {
  auto rows = last_indexed_.query();
  return rows.next() ? rows.integer(0) : 0;
}

std::size_t SqliteLists::index_some(std::size_t most) {
  std::vector<std::pair<std::int64_t, std::string>> batch;
  sqlite::Statement lacking = select(
      "place FROM endings CROSS JOIN matches USING (serial) WHERE place > ? ORDER BY place LIMIT "
      "?");
  for (auto rows = lacking.query(last_indexed(), most); rows.next();) {
    const RecordPtr record = read_row_(rows).for_list();
    batch.emplace_back(rows.integer(5), record ? SearchTerms(*record).to_text() : "");
  }
  if (batch.empty()) return 0;
  sqlite::Statement add(database_, "INSERT INTO search (rowid, terms) VALUES (?, CAST(? AS TEXT))");
  database_.transaction([&] {
    for (const auto& [place, terms] : batch) add.run(place, terms);
  });
  return batch.size();
}

void SqliteLists::remove(std::span<const Serial> serials) {
  sqlite::Statement remove_ending(database_,
                                  "DELETE FROM endings WHERE serial = ? RETURNING place");
  std::vector<std::int64_t> places;
  for (const Serial serial : serials) {
    for (auto rows = remove_ending.query(serial); rows.next();) places.push_back(rows.integer(0));
  }
  std::ranges::sort(places);  // In any other order, the index would write each apart.
  sqlite::Statement remove_terms(database_, "DELETE FROM search WHERE rowid = ?");
  for (const std::int64_t place : places) remove_terms.run(place);
  // The index only notes a removal. Merging a few of its pages each time gives the space back.
  database_.execute("INSERT INTO search (search, rank) VALUES ('merge', -16)");
}

}  // namespace ttt::server
