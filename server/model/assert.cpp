#include "model/assert.hpp"

#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

namespace ttt::server {

void (*on_broken_invariant)(const std::string&) = [](const std::string& text) {
  std::fprintf(stderr, "ttt-server: stopping for a bug: %s\n", text.c_str());
};

void break_invariant(const char* invariant, const char* file, int line) {
  on_broken_invariant(fmt::format("{}:{}: it no longer holds that {}", file, line, invariant));
  std::abort();
}

}  // namespace ttt::server
