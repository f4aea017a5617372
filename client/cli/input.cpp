#include "cli/input.hpp"

#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <boost/asio/post.hpp>

namespace ttt::cli {
namespace {

bool is_ready() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&input, 1, 0) > 0;
}

}  // namespace

Input::Input(boost::asio::io_context& io) : watcher_(io, epoll_create1(EPOLL_CLOEXEC)) {
  epoll_event readable{.events = EPOLLIN};
  epoll_ctl(watcher_.native_handle(), EPOLL_CTL_ADD, STDIN_FILENO,
            &readable);  // A file is refused, but is always ready.
}

void Input::read(std::size_t most, std::function<void(std::string_view)> done) {
  if (!is_ready()) {
    watcher_.async_wait(
        boost::asio::posix::stream_descriptor::wait_read,
        [this, most, done = std::move(done)](boost::system::error_code error) mutable {
          if (!error) read(most, std::move(done));
        });
    return;
  }
  std::string bytes(most, '\0');
  bytes.resize(std::max<ssize_t>(::read(STDIN_FILENO, bytes.data(), most), 0));
  boost::asio::post(watcher_.get_executor(),
                    [bytes = std::move(bytes), done = std::move(done)] { done(bytes); });
}

}  // namespace ttt::cli
