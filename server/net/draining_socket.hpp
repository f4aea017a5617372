// A socket that is not read again until more has come, once a read has emptied it.
//
// Asio begins each read by trying the socket, unless the last read found its end. Players send one
// small frame at a time, so half of all reads would find nothing. A short read does not prove that
// the socket is empty, since the peer's close may be waiting behind the bytes. TCP_INQ does prove
// it. Asio offers no way to pass that on, so this specialises the one function of Asio's that makes
// the system call, for a type of buffer that nothing else uses.
#pragma once

#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "net/asio.hpp"

namespace ttt::server {

struct DrainingBuffer : asio::mutable_buffer {};

struct DrainingSocket : Socket {
  explicit DrainingSocket(Socket socket) : Socket(std::move(socket)) {}

  void async_read_some(asio::mutable_buffer buffer, auto&& handler) {
    Socket::async_read_some(DrainingBuffer{buffer}, std::forward<decltype(handler)>(handler));
  }
};

// Without this, reads still work, and only the saving is lost. Accepted sockets inherit it.
inline void report_unread_bytes(Acceptor& acceptor) {
  const int on = 1;
  setsockopt(acceptor.native_handle(), IPPROTO_TCP, TCP_INQ, &on, sizeof on);
}

}  // namespace ttt::server

template <>
inline auto
boost::asio::detail::reactive_socket_recv_op_base<ttt::server::DrainingBuffer>::do_perform(
    reactor_op* base) -> status {
  auto& read = static_cast<reactive_socket_recv_op_base&>(*base);
  iovec bytes{read.buffers_.data(), read.buffers_.size()};
  int unread = -1;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof unread)> control{};
  msghdr message{.msg_iov = &bytes,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  const ssize_t size = recvmsg(read.socket_, &message, MSG_DONTWAIT);
  if (size < 0 && errno == EAGAIN) return not_done;
  if (size <= 0) {
    read.ec_ = size == 0 ? error::eof : system::error_code(errno, system::system_category());
    return done;
  }
  read.bytes_transferred_ = static_cast<std::size_t>(size);
  if (const cmsghdr* report = CMSG_FIRSTHDR(&message))
    std::memcpy(&unread, CMSG_DATA(report), sizeof unread);
  return unread == 0 ? done_and_exhausted : done;
}
