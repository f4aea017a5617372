// Bytes to and from one peer, over TCP or TLS. The code that uses a Stream is the same for both.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "net/asio.hpp"

namespace ttt::server {

// Is told the outcome of each operation on a stream, perhaps before the operation's call has
// returned. An operation keeps its user alive until then.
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

  // Succeeds at once without TLS, or if the handshake has already been done.
  void handshake(Role role, StreamUser& user);
  bool needs_handshake() const;
  void read(asio::mutable_buffer buffer, StreamUser& user);
  // May write only some of the bytes, or none. The caller may free `bytes` once this returns.
  void write(std::string_view bytes, StreamUser& user);

  // A secret that only the two ends of this TLS connection share, or nothing without TLS.
  std::string binding();
  Socket& socket() { return socket_; }

 private:
  struct Tls;

  template <typename Call, typename Done>
  void repeat(Call call, Done done);

  Socket socket_;
  std::unique_ptr<Tls> tls_;
};

}  // namespace ttt::server
