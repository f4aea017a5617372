// Each fuzzer defines `fuzz`, and includes this once.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

void fuzz(std::string_view input);

inline void require(bool holds, const char* what_must_hold) {
  if (holds) return;
  std::fprintf(stderr, "expected that %s\n", what_must_hold);
  std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
