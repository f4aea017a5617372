// A real ttt-server whose system calls and allocations are counted, over all of its threads.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "support/process.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::test {

struct Cost {
  std::uint64_t system_calls = 0;  // All but futex.
  std::uint64_t allocations = 0;
};

class CountedServer {
 public:
  explicit CountedServer(bool has_store);

  // Waits until every thread is asleep, and returns what the server did since the last call.
  Cost take_cost();

  std::string address;
  std::string http_address;

 private:
  bool is_asleep() const;
  Cost read_total();

  TemporaryDirectory directory_;
  std::optional<Process> process_;
  std::streamoff trace_bytes_read_ = 0;
  std::uint64_t system_calls_ = 0;
  Cost taken_;
};

}  // namespace ttt::test
