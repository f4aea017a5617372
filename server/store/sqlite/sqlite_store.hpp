#pragma once

#include <filesystem>
#include <memory>

#include "store/store.hpp"

namespace ttt::server {

// A stored game that equals one in `games` is loaded as that very object, and so shares its image.
std::unique_ptr<Store> open_sqlite_store(const std::filesystem::path& path, const Catalogue& games);

// Gives every match, oldest first, with the time at which it ended. No server may have it open.
void for_each_sqlite_match(const std::filesystem::path& path,
                           const std::function<void(const Loaded&, Serial)>& visit);

}  // namespace ttt::server
