#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace ttt::test {

// The size of a long test: small by default, and set through the environment by `./dev test
// --full`.
inline std::uint64_t from_environment(const char* name, std::uint64_t usual) {
  const char* value = std::getenv(name);
  return value == nullptr ? usual : std::stoull(value);
}

}  // namespace ttt::test
