// How well the bundled players play. Every figure is the same on any machine.
#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"

namespace ttt::bench {
namespace {

Row duel(const std::string& what, const Words& sides, double target) {
  Words words{program("lc2"), "duel", "--games", "200", "--json"};
  words.insert(words.end(), sides.begin(), sides.end());
  test::Process process(on_core(Core::kAny, words));
  const nlohmann::json result = nlohmann::json::parse(output_of(process));
  const double score = result["score"];
  return {what,
          fmt::format("{:.0f}% ({} won, {} drawn, {} lost)", 100 * score, result["wins"].get<int>(),
                      result["draws"].get<int>(), result["losses"].get<int>()),
          fmt::format("{:.0f}%", 100 * target), score >= target && result["forfeits"].empty()};
}

}  // namespace

std::vector<Row> players() {
  std::vector<Row> rows{
      duel("`ultimate`: `hard` against tree search with 1,000 playouts",
           {"ultimate", "hard", "exec:'" TTT_BENCH_DIR "/ultimate_player' 1000 1"}, 0.5)};
  for (const char* game : {"ultimate", "vanish"}) {
    for (const auto& [stronger, weaker] :
         {std::pair("hard", "medium"), std::pair("medium", "easy")}) {
      rows.push_back(duel(fmt::format("`{}`: `{}` against `{}`", game, stronger, weaker),
                          {game, stronger, weaker}, 0.7));
    }
  }
  test::Process proof(on_core(Core::kAny, {program("lc2"), "grade", "--player", "hard"}));
  const bool is_proved = proof.await_exit() == 0 && proof.out.find("proved") != std::string::npos;
  rows.push_back({"`classic`: `hard` against every opponent",
                  is_proved ? "proved never to lose" : "not proved", "proved", is_proved});
  std::ranges::move(fairness_beside_players(), std::back_inserter(rows));
  return rows;
}

}  // namespace ttt::bench
