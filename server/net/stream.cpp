#include "net/stream.hpp"

#include <boost/asio/ssl/stream.hpp>

namespace ttt::server {

struct Stream::Tls {
  Tls(Socket socket, TlsContext settings)
      : context(std::move(settings)), stream(std::move(socket), *context) {}

  TlsContext context;
  asio::ssl::stream<Socket> stream;
  std::string record;  // Being written.
};

Stream::Stream(Socket socket, TlsContext tls) : plain_(std::move(socket)) {
  if (tls) tls_ = std::make_unique<Tls>(std::move(plain_), std::move(tls));
}

Stream::Stream(Stream&&) noexcept = default;
Stream::~Stream() = default;

bool Stream::needs_handshake() const {
  return tls_ && SSL_is_init_finished(tls_->stream.native_handle()) != 1;
}

void Stream::handshake(Role role, StreamUser& user) {
  if (!needs_handshake()) {
    ErrorCode error;
    socket().non_blocking(true, error);
    return user.on_handshake(error);
  }
  tls_->stream.async_handshake(
      role == Role::kAccepted ? asio::ssl::stream_base::server : asio::ssl::stream_base::client,
      [self = user.shared_from_this()](ErrorCode error) { self->on_handshake(error); });
}

void Stream::read(asio::mutable_buffer buffer, StreamUser& user) {
  auto done = [self = user.shared_from_this()](ErrorCode error, std::size_t size) {
    self->on_read(error, size);
  };
  tls_ ? tls_->stream.async_read_some(buffer, std::move(done))
       : plain_.async_read_some(buffer, std::move(done));
}

void Stream::write(std::string_view bytes, StreamUser& user) {
  if (tls_) {
    constexpr std::size_t kRecordBytes = 16 << 10;
    tls_->record = bytes.substr(0, kRecordBytes);
    return tls_->stream.async_write_some(
        asio::buffer(tls_->record),
        [self = user.shared_from_this()](ErrorCode error, std::size_t size) {
          self->on_written(error, size);
        });
  }
  // With no copy, since what there is to send nearly always fits the socket's queue.
  ErrorCode error;
  const std::size_t size = plain_.write_some(asio::buffer(bytes), error);
  if (error != asio::error::would_block) return user.on_written(error, size);
  plain_.async_wait(Socket::wait_write, [self = user.shared_from_this()](ErrorCode failure) {
    self->on_written(failure, 0);
  });
}

// RFC 9266.
std::string Stream::binding() {
  if (!tls_) return {};
  constexpr std::string_view kLabel = "EXPORTER-Channel-Binding";
  std::string secret(32, '\0');
  if (SSL_export_keying_material(tls_->stream.native_handle(),
                                 reinterpret_cast<unsigned char*>(secret.data()), secret.size(),
                                 kLabel.data(), kLabel.size(), nullptr, 0, 0) != 1) {
    throw std::runtime_error("OpenSSL could not export a channel binding");
  }
  return secret;
}

Socket& Stream::socket() {
  return tls_ ? tls_->stream.next_layer() : plain_;
}

}  // namespace ttt::server
