#pragma once

#include <string>

#include "model/counters.hpp"
#include "store/store_thread.hpp"

namespace ttt::server {

// In Prometheus's text format. docs/operating.md lists the names, which must not change.
std::string render_metrics(const Counters& counters, const StoreStatus& store, bool is_ready);

}  // namespace ttt::server
