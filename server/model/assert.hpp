// Invariants, checked in every build. Bad input, from a client, a node or a store, is never one.
#pragma once

#include <string>

namespace ttt::server {

// By default it prints the text. Unless it throws, the process then aborts, so nothing that follows
// from the fault is saved or shown.
extern void (*on_broken_invariant)(const std::string& text);

[[noreturn, gnu::cold]] void break_invariant(const char* invariant, const char* file, int line);

}  // namespace ttt::server

#define TTT_ASSERT(condition, invariant) \
  ((condition) ? void() : ::ttt::server::break_invariant(invariant, __FILE_NAME__, __LINE__))
