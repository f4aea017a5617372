#pragma once

#include <memory>

#include "postgres/postgres.hpp"
#include "store/store.hpp"

namespace ttt::server {

// The store as `node` uses it, which must hold a Lease.
std::unique_ptr<SharedStore> open_postgres_store(const postgres::Url& url, NodeId node,
                                                 const Catalogue& games);

}  // namespace ttt::server
