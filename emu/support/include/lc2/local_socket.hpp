// Blocking Unix sockets. Failures throw std::system_error.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

namespace lc2 {

class LocalSocket {
 public:
  static LocalSocket connect(const std::filesystem::path& path);
  // The file is private to this user from its first moment.
  static LocalSocket listen(const std::filesystem::path& path);

  LocalSocket(LocalSocket&& other) noexcept;
  ~LocalSocket();

  // Nothing, once `shut_down` has been called, which another thread may do.
  std::optional<LocalSocket> accept() const;
  void shut_down() const;

  // Sends it all, and says that no more will come.
  void send_last(std::string_view bytes, std::chrono::seconds patience) const;
  std::string read_to_end(std::size_t most_bytes, std::chrono::seconds patience) const;

 private:
  explicit LocalSocket(int descriptor);

  int descriptor_;
};

}  // namespace lc2
