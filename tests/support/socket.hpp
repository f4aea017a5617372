// A blocking connection to a server under test, for what the real client would never send.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "support/frames.hpp"

namespace ttt::test {

class Socket {
 public:
  // `address` is 127.0.0.1:PORT. A small `receive_buffer` makes the server's writes partial.
  explicit Socket(const std::string& address, int receive_buffer = 0);
  ~Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  Socket& send_bytes(std::string_view bytes);
  Socket& send(std::string_view text) { return send_bytes(frame(text)); }

  // These throw if nothing comes for a minute.
  void await(const std::function<bool()>& condition);
  v1::ServerFrame next_frame();
  std::string read_to_end();
  std::string read_until(std::string_view text);

  Inbox inbox;

 private:
  std::string read_some() const;

  int descriptor_;
  std::size_t frames_seen_ = 0;
};

// The whole response, header and all.
std::string http_get(const std::string& address, const std::string& path,
                     const std::string& preamble = "");

}  // namespace ttt::test
