#include "net/stream.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/ssl/context.hpp>

namespace ttt::server {

// OpenSSL uses the socket itself, and Asio only says when it is ready. Asio's own TLS stream would
// copy every byte twice more, through 68 KiB of buffers for each connection.
struct Stream::Tls {
  explicit Tls(TlsContext settings)
      : context(std::move(settings)), ssl(SSL_new(context->native_handle()), SSL_free) {
    if (!ssl) throw std::bad_alloc();
    SSL_set_mode(ssl.get(), SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS);
    // Otherwise a peer that sent nothing but new keys could keep one call busy for ever. Reading
    // ahead would undo this, and so stays off.
    SSL_clear_mode(ssl.get(), SSL_MODE_AUTO_RETRY);
  }

  TlsContext context;
  std::unique_ptr<SSL, decltype(&SSL_free)> ssl;
};

Stream::Stream(Socket socket, TlsContext tls)
    : socket_(std::move(socket)), tls_(tls ? std::make_unique<Tls>(std::move(tls)) : nullptr) {}

Stream::Stream(Stream&&) noexcept = default;
Stream::~Stream() = default;

// Repeats an OpenSSL call, whenever the socket is ready, until it succeeds or fails for good.
template <typename Call, typename Done>
void Stream::repeat(Call call, Done done) {
  // A closed socket's descriptor may be someone else's by now.
  if (!socket_.is_open()) return done(asio::error::operation_aborted, 0);
  ERR_clear_error();
  std::size_t size = 0;
  const int need = SSL_get_error(tls_->ssl.get(), call(tls_->ssl.get(), size));
  if (need == SSL_ERROR_NONE) return done({}, size);
  if (need != SSL_ERROR_WANT_READ && need != SSL_ERROR_WANT_WRITE) return done(asio::error::eof, 0);
  socket_.async_wait(
      need == SSL_ERROR_WANT_READ ? Socket::wait_read : Socket::wait_write,
      [this, call = std::move(call), done = std::move(done)](ErrorCode error) mutable {
        error ? done(error, 0) : repeat(std::move(call), std::move(done));
      });
}

bool Stream::needs_handshake() const {
  return tls_ && SSL_is_init_finished(tls_->ssl.get()) != 1;
}

void Stream::handshake(Role role, StreamUser& user) {
  ErrorCode error;
  socket_.non_blocking(true, error);
  if (error || !needs_handshake()) return user.on_handshake(error);
  if (SSL_set_fd(tls_->ssl.get(), socket_.native_handle()) != 1) throw std::bad_alloc();
  repeat(
      [role](SSL* ssl, std::size_t& /*size*/) {
        return role == Role::kAccepted ? SSL_accept(ssl) : SSL_connect(ssl);
      },
      [self = user.shared_from_this()](ErrorCode failure, std::size_t /*size*/) {
        self->on_handshake(failure);
      });
}

void Stream::read(asio::mutable_buffer buffer, StreamUser& user) {
  auto done = [self = user.shared_from_this()](ErrorCode error, std::size_t size) {
    self->on_read(error, size);
  };
  if (!tls_) return socket_.async_read_some(buffer, std::move(done));

  auto start = [this, buffer, done = std::move(done)](ErrorCode error = {}) mutable {
    if (error) return done(error, 0);
    repeat(
        [buffer](SSL* ssl, std::size_t& size) {
          return SSL_read_ex(ssl, buffer.data(), buffer.size(), &size);
        },
        std::move(done));
  };
  // Either way other connections get their turn first.
  if (SSL_has_pending(tls_->ssl.get()) == 1) {
    asio::post(socket_.get_executor(), std::move(start));
  } else {
    socket_.async_wait(Socket::wait_read, std::move(start));
  }
}

void Stream::write(std::string_view bytes, StreamUser& user) {
  if (tls_) {
    // OpenSSL must be offered the same bytes until it has sent them, so they are copied.
    return repeat(
        [record = std::string(bytes.substr(0, SSL3_RT_MAX_PLAIN_LENGTH))](SSL* ssl,
                                                                          std::size_t& size) {
          return SSL_write_ex(ssl, record.data(), record.size(), &size);
        },
        [self = user.shared_from_this()](ErrorCode error, std::size_t size) {
          self->on_written(error, size);
        });
  }
  // With no copy, since what there is to send nearly always fits the socket's queue.
  ErrorCode error;
  const std::size_t size = socket_.write_some(asio::buffer(bytes), error);
  if (error != asio::error::would_block) return user.on_written(error, size);
  socket_.async_wait(Socket::wait_write, [self = user.shared_from_this()](ErrorCode failure) {
    self->on_written(failure, 0);
  });
}

// RFC 9266.
std::string Stream::binding() {
  if (!tls_) return {};
  constexpr std::string_view kLabel = "EXPORTER-Channel-Binding";
  std::string secret(32, '\0');
  if (SSL_export_keying_material(tls_->ssl.get(), reinterpret_cast<unsigned char*>(secret.data()),
                                 secret.size(), kLabel.data(), kLabel.size(), nullptr, 0, 0) != 1) {
    throw std::runtime_error("OpenSSL could not export a channel binding");
  }
  return secret;
}

}  // namespace ttt::server
