// A blocking connection to a server under test, for what the real client would never send.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "support/frames.hpp"
#include "ttt/json_socket.hpp"

namespace ttt::test {

class Socket {
 public:
  // `address` is 127.0.0.1:PORT. A small `receive_buffer` makes the server's writes partial. The
  // connection comes from 127.0.0.`from`.
  explicit Socket(const std::string& address, int receive_buffer = 0, std::uint8_t from = 1);
  ~Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  // On the HTTP port. From then on, frames go both ways as JSON.
  void become_web_socket(const std::string& host);

  Socket& send_bytes(std::string_view bytes);
  Socket& send(std::string_view text) { return send_frames(frame(text)); }

  // These throw if nothing comes for a minute.
  void await(const std::function<bool()>& condition);
  v1::ServerFrame next_frame();
  std::string read_to_end();
  std::string read_until(std::string_view text);

  // Sends a request that opens channel 1, and waits for the match's state or a refusal.
  Socket& open(std::string_view request);
  // Waits until it has been played.
  Socket& press(char key);

  int descriptor() const { return descriptor_; }

  Inbox inbox;

 private:
  Socket& send_frames(std::string_view frames);
  std::string read_some() const;

  int descriptor_;
  std::optional<JsonSocket> web_socket_;
  std::size_t frames_seen_ = 0;
};

// The request that asks for one. `more` is further lines of its header.
std::string web_socket_request(const std::string& host, const std::string& more = "");

// The whole response, header and all.
std::string http_get(const std::string& address, const std::string& path,
                     const std::string& preamble = "");

}  // namespace ttt::test
