// Bytes to and from one peer, over TCP or TLS. All that lies above is written once for both.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "net/asio.hpp"

namespace ttt::server {

// Each of a stream's operations is answered here, perhaps at once, and keeps this alive until then.
class StreamUser : public std::enable_shared_from_this<StreamUser> {
 public:
  virtual ~StreamUser() = default;

  virtual void on_handshake(const ErrorCode& error) = 0;
  virtual void on_read(const ErrorCode& error, std::size_t size) = 0;
  virtual void on_written(const ErrorCode& error, std::size_t size) = 0;
};

class Stream {
 public:
  enum class Role { kAccepted, kDialled };

  Stream(Socket socket, TlsContext tls);
  Stream(Stream&&) noexcept;  // Only with no operation under way.
  ~Stream();

  // Has nothing to do the second time.
  void handshake(Role role, StreamUser& user);
  bool needs_handshake() const;
  void read(asio::mutable_buffer buffer, StreamUser& user);
  // May take only some of the bytes, or none. They need not outlast the call.
  void write(std::string_view bytes, StreamUser& user);

  // A secret that only the two ends of this TLS connection share, or nothing without TLS.
  std::string binding();
  Socket& socket();

 private:
  struct Tls;

  Socket plain_;
  std::unique_ptr<Tls> tls_;  // If there is one, it has the socket.
};

}  // namespace ttt::server
