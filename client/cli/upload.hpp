// Gathering the files of a program to upload.
#pragma once

#include <filesystem>
#include <vector>

#include "ttt/client/session.hpp"

namespace ttt::cli {

// The program, what it includes from its own folder, and its manifest: the one named, or else
// STEM.game beside it. It is assembled to find those, so this throws lc2::SourceError.
std::vector<client::UploadFile> gather_upload(const std::filesystem::path& program,
                                              std::filesystem::path manifest);

}  // namespace ttt::cli
