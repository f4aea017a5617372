// bench [--peers] [MEASURE...]: takes the measures named, or the usual ones, and prints one table.
// bench against FOLDER: compares the server with the one in that folder, and fails if it costs
// more.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "bench/measures.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"

namespace ttt::bench {
namespace {

void print(const std::vector<Row>& rows) {
  std::size_t what_width = 0;
  std::size_t result_width = 0;
  for (const Row& row : rows) {
    what_width = std::max(what_width, lc2::count_characters(row.what));
    result_width = std::max(result_width, lc2::count_characters(row.result));
  }
  for (const Row& row : rows) {
    fmt::print("| {:<{}} | {:<{}} | {:<14} |\n", row.what, what_width, row.result, result_width,
               row.target + (row.is_met ? "" : ", missed"));
    if (&row == rows.data()) {
      fmt::print("|{0:-<{1}}|{0:-<{2}}|{0:-<16}|\n", "", what_width + 2, result_width + 2);
    }
  }
}

int run_against(const std::string& other_bin) {
  std::vector<Row> rows{{"Measure", "Median ratio (range)", "Target"}};
  std::ranges::move(against(other_bin), std::back_inserter(rows));
  print(rows);
  return std::ranges::all_of(rows, &Row::is_met) ? 0 : 1;
}

int run(std::set<std::string_view> names) {
  const bool adds_peers = names.erase("--peers") > 0;
  for (const std::string_view name : names) {
    if (std::ranges::count(measures(), name, &Measure::name) > 0) continue;
    fmt::print(stderr, "bench: there is no measure '{}'; docs/performance.md lists them\n", name);
    return 2;
  }
  std::vector<Row> rows{{"Measure", "Result", "Target"}};
  int exit_code = 0;
  for (const Measure& measure : measures()) {
    const bool is_named = names.empty() ? measure.is_default : names.contains(measure.name);
    if (!is_named && (measure.is_default || !adds_peers)) continue;
    fmt::print(stderr, "measuring {}\n", measure.name);
    try {
      std::ranges::move(measure.take(), std::back_inserter(rows));
    } catch (const std::exception& error) {
      fmt::print(stderr, "bench: {}\n", error.what());
      rows.push_back({std::string(measure.name), "failed"});
      exit_code = 1;
    }
  }
  print(rows);
  return exit_code;
}

}  // namespace
}  // namespace ttt::bench

int main(int argc, char** argv) try {
  lc2::raise_descriptor_limit();  // For the baselines, which inherit it.
  if (argc == 3 && argv[1] == std::string_view("against")) return ttt::bench::run_against(argv[2]);
  return ttt::bench::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
