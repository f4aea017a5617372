// Assertions, which are checked in every build. They are for the server's own mistakes. Never use
// one to check input from a client, another node or a store.
#pragma once

#include <string>

namespace ttt::server {

// Called when an assertion fails. By default it prints the text. Unless it throws, the process then
// aborts, so nothing that follows from the fault is saved or shown.
extern void (*on_broken_invariant)(const std::string& text);

[[noreturn, gnu::cold]] void break_invariant(const char* invariant, const char* file, int line);

}  // namespace ttt::server

#define TTT_ASSERT(condition, invariant) \
  ((condition) ? void() : ::ttt::server::break_invariant(invariant, __FILE_NAME__, __LINE__))
