// Gathering the files of a program to upload.
#pragma once

#include <filesystem>
#include <vector>

#include "ttt/client/session.hpp"

namespace ttt::cli {

struct Upload {
  std::vector<client::UploadFile> files;
  std::string note;  // Names the manifest, and any file that was perhaps meant to be it.
};

// The program, what it includes from its own folder, and its manifest: the one named, or else
// STEM.game beside it. It is assembled to find those, so this throws lc2::SourceError.
Upload gather_upload(const std::filesystem::path& program, std::filesystem::path manifest);
// The same with no manifest, for a player.
std::vector<client::UploadFile> gather_program(const std::filesystem::path& program);

}  // namespace ttt::cli
