#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ttt::bench {

struct Row {
  std::string what;
  std::string result;
  std::string target;
  bool is_met = true;
};

struct Measure {
  std::string_view name;
  std::vector<Row> (*take)();
  bool is_default = true;
};

std::span<const Measure> measures();

// Ratios of this build's server to the one in that folder of programs.
std::vector<Row> against(const std::string& other_bin);

std::vector<Row> build();
std::vector<Row> cluster();
std::vector<Row> debugger();
std::vector<Row> events();
std::vector<Row> fairness();
std::vector<Row> fairness_beside_players();
std::vector<Row> fairness_beside_standings();
std::vector<Row> inspect();
std::vector<Row> k6();
std::vector<Row> moves();
std::vector<Row> own_matches();
std::vector<Row> players();
std::vector<Row> prices();
std::vector<Row> search();
std::vector<Row> tls();
std::vector<Row> web();

}  // namespace ttt::bench
