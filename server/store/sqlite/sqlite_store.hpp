#pragma once

#include <filesystem>
#include <memory>

#include "store/store.hpp"

namespace ttt::server {

// A stored game that equals one in `games` is loaded as that very object, and so shares its image.
// With a log to tell, a file that cannot shrink when matches are removed is first made able to.
std::unique_ptr<Store> open_sqlite_store(const std::filesystem::path& path, const Catalogue& games,
                                         const Log* log_of_shrinking = nullptr);

// A second connection to a store that this process has open. It only reads.
std::unique_ptr<Store> open_sqlite_reader(const std::filesystem::path& path,
                                          const Catalogue& games);

// Gives every match, oldest first, with its ID and the time at which it ended, and returns the
// rulings. It writes nothing. No server may have the store open.
using MatchVisitor = std::function<void(const Loaded&, MatchId, Serial)>;
Rulings for_each_sqlite_match(const std::filesystem::path& path, const MatchVisitor& visit);

}  // namespace ttt::server
