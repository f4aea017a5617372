#pragma once

#include <memory>

#include "postgres/lease.hpp"
#include "store/store.hpp"

namespace ttt::server {

// Opens the store for the node that holds this lease. It takes the lease's connection for commits.
std::unique_ptr<SharedStore> open_postgres_store(Lease& lease, const Catalogue& games);

// Opens the store on a connection that has no lease, and so can only read.
std::unique_ptr<SharedStore> open_postgres_reader(const postgres::Url& url, const Catalogue& games);

}  // namespace ttt::server
