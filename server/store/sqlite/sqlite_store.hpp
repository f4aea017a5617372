#pragma once

#include <filesystem>
#include <memory>

#include "store/codec.hpp"

namespace ttt::server {

// A stored game that equals one in `games` is loaded as that very object, and so shares its image.
// Pass `log_of_shrinking` if matches will be removed. An old file that cannot give their space back
// is then rewritten first, and any failure to do that is logged.
std::unique_ptr<Store> open_sqlite_store(const std::filesystem::path& path, const Catalogue& games,
                                         const Log* log_of_shrinking = nullptr);

// A second connection to a store that this process has open. It only reads.
std::unique_ptr<Store> open_sqlite_reader(const std::filesystem::path& path,
                                          const Catalogue& games);

// Writes nothing, so the store may be of an older format. No server may have it open.
void read_whole_sqlite_store(const std::filesystem::path& path, const StoreVisitor& visitor);

}  // namespace ttt::server
