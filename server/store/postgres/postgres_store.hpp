#pragma once

#include <memory>

#include "postgres/lease.hpp"
#include "store/store.hpp"

namespace ttt::server {

// The store as the lease's node uses it.
std::unique_ptr<SharedStore> open_postgres_store(Lease& lease, const Catalogue& games);

// A connection that is no node's, and so can only read.
std::unique_ptr<SharedStore> open_postgres_reader(const postgres::Url& url, const Catalogue& games);

}  // namespace ttt::server
