#include "lc2/local_socket.hpp"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <thread>
#include <utility>

namespace lc2 {
namespace {

template <typename Result>
Result checked(Result result) {
  if (result < 0)
    throw std::system_error(errno == EAGAIN ? ETIMEDOUT : errno, std::generic_category());
  return result;
}

void use_address(const auto& call, int descriptor, const std::filesystem::path& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.native().size() >= sizeof address.sun_path)
    throw std::system_error(ENAMETOOLONG, std::generic_category());
  path.native().copy(address.sun_path, sizeof address.sun_path);
  checked(call(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address));
}

void set_patience(int descriptor, int option, std::chrono::seconds patience) {
  const timeval time{.tv_sec = patience.count()};
  checked(setsockopt(descriptor, SOL_SOCKET, option, &time, sizeof time));
}

}  // namespace

LocalSocket::LocalSocket(int descriptor) : descriptor_(checked(descriptor)) {}

LocalSocket::LocalSocket(LocalSocket&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)) {}

LocalSocket::~LocalSocket() {
  if (descriptor_ >= 0) close(descriptor_);
}

LocalSocket LocalSocket::connect(const std::filesystem::path& path) {
  LocalSocket own(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  use_address(::connect, own.descriptor_, path);
  return own;
}

LocalSocket LocalSocket::listen(const std::filesystem::path& path) {
  LocalSocket own(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  checked(fchmod(own.descriptor_, S_IRUSR | S_IWUSR));
  use_address(::bind, own.descriptor_, path);
  checked(::listen(own.descriptor_, SOMAXCONN));
  return own;
}

std::optional<LocalSocket> LocalSocket::accept() const {
  for (;;
       std::this_thread::sleep_for(std::chrono::milliseconds(50))) {  // Descriptors may come free.
    const int accepted = accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC);
    if (accepted >= 0) return LocalSocket(accepted);
    if (errno == EINVAL) return std::nullopt;
  }
}

void LocalSocket::shut_down() const {
  shutdown(descriptor_, SHUT_RDWR);
}

void LocalSocket::send_last(std::string_view bytes, std::chrono::seconds patience) const {
  set_patience(descriptor_, SO_SNDTIMEO, patience);
  while (!bytes.empty())
    bytes.remove_prefix(checked(send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL)));
  shutdown(descriptor_, SHUT_WR);
}

std::string LocalSocket::read_to_end(std::size_t most_bytes, std::chrono::seconds patience) const {
  set_patience(descriptor_, SO_RCVTIMEO, patience);
  std::string bytes;
  std::array<char, 4096> chunk{};
  while (const ssize_t size = checked(recv(descriptor_, chunk.data(), chunk.size(), 0))) {
    if (bytes.append(chunk.data(), size).size() > most_bytes)
      throw std::system_error(EMSGSIZE, std::generic_category());
  }
  return bytes;
}

}  // namespace lc2
