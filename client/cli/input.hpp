// Waits for standard input, whether it is a terminal, a pipe or a file.
#pragma once

#include <functional>
#include <string>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

namespace ttt::cli {

class Input {
 public:
  explicit Input(boost::asio::io_context& io);

  // Calls `done` with up to `most` bytes, or with none at the end of the input.
  void read(std::size_t most, std::function<void(std::string_view)> done);

 private:
  // Asio would make stdin non-blocking, for the shell and for stdout too, since they share the
  // flag. So it waits on an epoll descriptor that watches stdin.
  boost::asio::posix::stream_descriptor watcher_;
};

}  // namespace ttt::cli
