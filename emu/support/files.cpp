#include "lc2/files.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace lc2 {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

[[noreturn]] void fail(std::string_view action, std::string_view name, int error = errno) {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("cannot {} {}", action, printable(name)));
}

void overwrite(const fs::path& path, std::string_view bytes, std::string_view name) {
  const File file(std::fopen(path.c_str(), "wbe"));
  if (!file) fail("write", name);
  write_all(fileno(file.get()), bytes, name);
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail("read", path.native());
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    bytes.append(chunk.data(), size);
    if (bytes.size() > kMaxFileBytes) {
      throw std::runtime_error(fmt::format("cannot read {}: it is larger than the limit of {} MiB",
                                           printable(path.native()), kMaxFileBytes >> 20));
    }
  }
  if (std::ferror(file.get()) != 0) fail("read", path.native());
  return bytes;
}

std::string read_text(const fs::path& path) {
  return decode_text(read_file(path));
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  if (const auto status = fs::symlink_status(path, error);
      fs::exists(status) && !fs::is_regular_file(status)) {
    overwrite(path, bytes, path.native());  // Renaming would replace the link or device itself.
    return;
  }
  const fs::path draft = fmt::format("{}.{}.tmp", path.native(), getpid());
  try {
    overwrite(draft, bytes, path.native());
    if (std::rename(draft.c_str(), path.c_str()) != 0) fail("write", path.native());
  } catch (const std::system_error&) {
    fs::remove(draft, error);
    throw;
  }
}

void check_writable(const fs::path& path) {
  std::error_code absent;
  if (is_directory(path, absent)) fail("write", path.native(), EISDIR);
  const fs::path tested = exists(path, absent) ? path : absolute(path).parent_path();
  if (access(tested.c_str(), W_OK) != 0) fail("write", path.native());
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      fail("write", name);
    }
  }
}

std::size_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

fs::path state_directory() {
  const char* state = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  fs::path directory;
  if (state != nullptr && *state == '/') {  // Its specification says to ignore a relative one.
    directory = fs::path(state) / "ttt";
  } else if (home != nullptr && *home != '\0') {
    directory = fs::path(home) / ".local/state/ttt";
  } else {
    throw std::runtime_error("there is no folder to keep state in: set XDG_STATE_HOME or HOME");
  }
  std::error_code error;
  if (fs::create_directories(directory, error)) {
    fs::permissions(directory, fs::perms::owner_all, error);
  }
  if (error) {
    throw std::runtime_error(
        fmt::format("cannot create {}: {}; set XDG_STATE_HOME to a writable folder",
                    printable(directory.native()), error.message()));
  }
  return directory;
}

}  // namespace lc2
