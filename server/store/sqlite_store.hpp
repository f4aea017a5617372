#pragma once

#include <filesystem>
#include <memory>

#include "store/store.hpp"

namespace ttt::server {

// A stored game that equals one in `games` is loaded as that very object, and so shares its image.
std::unique_ptr<Store> open_sqlite_store(const std::filesystem::path& path, const Catalogue& games);

}  // namespace ttt::server
