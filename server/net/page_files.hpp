// The files of client/web, which embed.cmake compiles in.
#pragma once

#include <span>
#include <string_view>

namespace ttt::server {

struct PageFile {
  std::string_view name;
  std::string_view digest;
  std::string_view bytes;
  std::string_view gzipped;
};

std::span<const PageFile> page_files();

}  // namespace ttt::server
