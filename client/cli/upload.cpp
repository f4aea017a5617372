#include "cli/upload.hpp"

#include <algorithm>

#include "lc2/files.hpp"
#include "lc2/program_file.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

namespace fs = std::filesystem;

// In any letter case, so that NIM.ASM finds nim.game.
fs::path manifest_beside(const fs::path& program) {
  const std::string wanted = lc2::to_lower(program.stem().native()) + ".game";
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(absolute(program).parent_path(), error)) {
    if (lc2::to_lower(file.filename().native()) == wanted) return file;
  }
  return {};
}

// A file such as nim.game.txt, as an editor may have saved it, is not taken for it.
std::string note_on_missing_manifest(const fs::path& program) {
  const std::string wanted = program.stem().native() + ".game";
  std::string note = "there is no " + wanted + ", so the manifest is classic's";
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(absolute(program).parent_path(), error)) {
    if (lc2::to_lower(file.filename().native()).starts_with(lc2::to_lower(wanted)))
      return note + "; " + file.filename().native() + " is not used unless you rename it";
  }
  return note;
}

void add_file(std::vector<client::UploadFile>& files, const std::string& name,
              const fs::path& file) {
  constexpr std::size_t kLongestName = 200;
  if (name.size() > kLongestName)
    throw std::runtime_error(file.native() + " has too long a name to upload");
  if (std::ranges::count(files, name, &client::UploadFile::name) == 0)
    files.push_back({lc2::printable(name), lc2::read_file(file)});
}

}  // namespace

std::vector<client::UploadFile> gather_program(const fs::path& program) {
  std::vector<client::UploadFile> files;
  const lc2::Assembly assembly =
      lc2::load_program(program, lc2::bundled_library(), lc2::Reach::kOwnFolder);
  add_file(files, program.filename(), program);
  const fs::path folder = absolute(program).lexically_normal().parent_path();
  for (const fs::path file : assembly.files) {
    // The others are the library's, which the server has.
    if (exists(file))
      add_file(files, absolute(file).lexically_normal().lexically_relative(folder), file);
  }
  return files;
}

Upload gather_upload(const fs::path& program, fs::path manifest) {
  std::vector<client::UploadFile> files = gather_program(program);
  if (manifest.empty()) manifest = manifest_beside(program);
  if (manifest.empty()) return {files, note_on_missing_manifest(program)};
  // The server knows a manifest by its ending.
  std::string name = manifest.filename();
  if (!lc2::to_lower(name).ends_with(".game")) name += ".game";
  add_file(files, name, manifest);
  return {files, "the manifest is " + manifest.filename().native()};
}

}  // namespace ttt::cli
