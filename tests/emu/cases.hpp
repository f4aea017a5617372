// The cases in tests/data, whose expected results come from the original LC-2 tools.
#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "lc2/image.hpp"

namespace lc2 {

inline std::vector<nlohmann::json> read_cases(const std::string& name) {
  std::ifstream file(TTT_SOURCE_DIR "/tests/data/" + name);
  std::vector<nlohmann::json> cases;
  for (std::string line; std::getline(file, line);) cases.push_back(nlohmann::json::parse(line));
  return cases;
}

inline Program program_from_hex(const std::string& words) {
  std::istringstream text(words);
  Program program;
  text >> std::hex >> program.origin;
  for (Word word = 0; text >> word;) program.words.push_back(word);
  return program;
}

}  // namespace lc2
