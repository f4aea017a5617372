#include "support/temporary_directory.hpp"

#include <cstdlib>
#include <system_error>

#include "lc2/files.hpp"

namespace ttt::test {

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = std::filesystem::temp_directory_path() / "ttt-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "mkdtemp");
  }
  root_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  remove_all(root_, ignored);
}

std::string TemporaryDirectory::write(std::string_view name, std::string_view bytes) const {
  create_directories((root_ / name).parent_path());
  lc2::write_file(root_ / name, bytes);
  return path(name);
}

}  // namespace ttt::test
