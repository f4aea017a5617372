// Finding and reading the files that .INCLUDE names.
#include <fmt/format.h>

#include "draft.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "tokens.hpp"

namespace lc2 {
namespace {

constexpr std::size_t kMostFiles = 256;

std::string read_included(const std::filesystem::path& path, const Token& name,
                          const Library& library) try {
  if (exists(path) && !is_regular_file(path)) {
    throw std::runtime_error("only a regular file can be included");
  }
  const auto bundled = library.find(name.value);
  return !exists(path) && bundled != library.end() ? decode_text(bundled->second) : read_text(path);
} catch (const std::runtime_error& error) {
  throw FatalError{{name.place, printable(error.what())}};
}

}  // namespace

const SourceFile& include_file(const Token& name, Draft& draft) {
  const auto path = (name.place.file->path.parent_path() / name.value).lexically_normal();
  for (Place outer = name.place; outer.file != nullptr; outer = outer.file->included_at) {
    if (outer.file->path.lexically_normal() == path) {
      throw FatalError{{name.place, in_quotes(name.value) + " includes itself"}};
    }
  }
  if (draft.files.size() >= kMostFiles) {
    throw FatalError{{name.place, fmt::format("a program may have at most {} files", kMostFiles)}};
  }

  std::string text = read_included(path, name, *draft.library);
  std::size_t total_bytes = text.size();
  for (const SourceFile& file : draft.files) total_bytes += file.text.size();
  if (total_bytes > kMaxFileBytes) {
    throw FatalError{{name.place, fmt::format("a program's files may total at most {} MiB",
                                              kMaxFileBytes >> 20)}};
  }
  draft.files.push_back({path, std::move(text), name.place, draft.files.size()});
  return draft.files.back();
}

}  // namespace lc2
