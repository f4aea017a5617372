// Finding and reading the files that .INCLUDE names.
#include <fmt/format.h>

#include "draft.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "tokens.hpp"

namespace lc2 {
namespace {

constexpr std::size_t kMostFiles = 256;

// Each inclusion counts, so a small upload cannot be made into long work.
constexpr std::size_t kMostBytesFromLibrary = 256 << 10;

bool is_within_folder_of(const std::filesystem::path& program, const std::filesystem::path& path) {
  std::error_code error;  // Its message would tell of what lies outside.
  const auto within = weakly_canonical(absolute(path), error)
                          .lexically_relative(weakly_canonical(absolute(program).parent_path()));
  return !error && !within.empty() && *within.begin() != "..";
}

std::string read_included(const std::filesystem::path& path, const Token& name,
                          const Draft& draft) try {
  const Library& library = *draft.library;
  const auto bundled = library.find(name.value);
  if (draft.reach == Reach::kLibrary) {
    const auto given = library.contains(path) ? library.find(path) : bundled;
    if (given != library.end()) return decode_text(given->second);
    throw std::runtime_error(in_quotes(name.value) +
                             " was not sent with the program, and is not in the library");
  }
  if (draft.reach == Reach::kOwnFolder && !is_within_folder_of(draft.files.front().path, path)) {
    throw std::runtime_error(in_quotes(name.value) +
                             " is outside the program's folder; move it inside");
  }
  if (exists(path) && !is_regular_file(path)) {
    throw std::runtime_error("only a regular file can be included");
  }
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

  std::string text = read_included(path, name, draft);
  std::size_t total_bytes = text.size();
  for (const SourceFile& file : draft.files) total_bytes += file.text.size();
  const std::size_t most = draft.reach == Reach::kLibrary ? kMostBytesFromLibrary : kMaxFileBytes;
  if (total_bytes > most) {
    throw FatalError{{name.place, fmt::format("a program's files may total at most {} {}",
                                              most >> (most >> 20 > 0 ? 20 : 10),
                                              most >> 20 > 0 ? "MiB" : "KiB")}};
  }
  draft.files.push_back({path, std::move(text), name.place, draft.files.size()});
  return draft.files.back();
}

}  // namespace lc2
