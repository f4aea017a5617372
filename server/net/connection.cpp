#include "net/connection.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/ssl/stream.hpp>

#include "net/worker.hpp"

namespace ttt::server {
namespace {

// A player's frames are tiny. Only a connection that keeps filling its buffer gets a larger one.
constexpr std::size_t kSmallestBuffer = 120;
constexpr std::size_t kLargestBuffer = 32 << 10;

class PlainConnection final : public Connection {
 public:
  PlainConnection(Worker& worker, Socket socket) : Connection(worker), socket_(std::move(socket)) {}

 private:
  void handshake() override {
    ErrorCode error;
    socket_.non_blocking(true, error);
    on_handshake(error);
  }

  void read(asio::mutable_buffer buffer) override {
    socket_.async_read_some(buffer,
                            [this, self = shared_from_this()](ErrorCode error, std::size_t size) {
                              on_read(error, size);
                            });
  }

  // Straight from the session's queue, which nearly always fits the socket's.
  void write(std::string_view bytes) override {
    ErrorCode error;
    const std::size_t size = socket_.write_some(asio::buffer(bytes), error);
    if (error != asio::error::would_block) return on_written(error, size);
    socket_.async_wait(Socket::wait_write, [this, self = shared_from_this()](ErrorCode failure) {
      on_written(failure, 0);
    });
  }

  Socket& socket() override { return socket_; }

  Socket socket_;
};

class TlsConnection final : public Connection {
 public:
  TlsConnection(Worker& worker, Socket socket, TlsContext tls)
      : Connection(worker), tls_(std::move(tls)), stream_(std::move(socket), *tls_) {}

 private:
  void handshake() override {
    stream_.async_handshake(
        peer() ? asio::ssl::stream_base::server : asio::ssl::stream_base::client,
        [this, self = shared_from_this()](ErrorCode error) { on_handshake(error); });
  }

  void read(asio::mutable_buffer buffer) override {
    stream_.async_read_some(buffer,
                            [this, self = shared_from_this()](ErrorCode error, std::size_t size) {
                              on_read(error, size);
                            });
  }

  // From a copy, since the session's queue may move while the write is under way.
  void write(std::string_view bytes) override {
    constexpr std::size_t kRecordBytes = 16 << 10;
    record_ = bytes.substr(0, kRecordBytes);
    stream_.async_write_some(asio::buffer(record_),
                             [this, self = shared_from_this()](ErrorCode error, std::size_t size) {
                               on_written(error, size);
                             });
  }

  // RFC 9266.
  std::string binding() override {
    constexpr std::string_view kLabel = "EXPORTER-Channel-Binding";
    std::string secret(32, '\0');
    if (SSL_export_keying_material(stream_.native_handle(),
                                   reinterpret_cast<unsigned char*>(secret.data()), secret.size(),
                                   kLabel.data(), kLabel.size(), nullptr, 0, 0) != 1) {
      throw std::runtime_error("OpenSSL could not export a channel binding");
    }
    return secret;
  }

  Socket& socket() override { return stream_.next_layer(); }

  TlsContext tls_;
  asio::ssl::stream<Socket> stream_;
  std::string record_;
};

}  // namespace

void Connection::start(Place place, Peer peer, std::optional<v1::ErrorCode> over_limit) {
  const auto self = shared_from_this();
  place_ = place;
  peer_ = peer;
  buffer_.resize(kSmallestBuffer);
  session_ = &worker_.shard().gateway().open(*this, peer, over_limit);
  handshake();
}

void Connection::dial(Place place, const Member& other, bool needs_proxy_header) {
  using asio::ip::tcp;
  place_ = place;
  buffer_.resize(kLargestBuffer);
  Gateway& gateway = worker_.shard().gateway();
  session_ = &gateway.open(*this, {.is_exempt = true}, std::nullopt);
  gateway.begin_pipe(*session_, other.node);

  const auto on_connect = [this, self = shared_from_this(), needs_proxy_header](
                              ErrorCode error, const tcp::endpoint& /*reached*/) {
    if (!error) socket().set_option(tcp::no_delay(true), error);
    if (!error && needs_proxy_header) {
      socket().send(asio::buffer(std::string_view("PROXY UNKNOWN\r\n")), 0, error);
    }
    error || session_ == nullptr ? on_handshake(error) : handshake();
  };
  const auto resolver = std::make_shared<tcp::resolver>(socket().get_executor());
  resolver->async_resolve(
      other.address.host, std::to_string(other.address.port),
      [this, resolver, on_connect](ErrorCode error, const tcp::resolver::results_type& found) {
        if (error || session_ == nullptr) return on_handshake(error);
        asio::async_connect(socket(), found, on_connect);
      });
}

void Connection::wake() {
  if (!std::exchange(is_flush_due_, true)) worker_.flush_soon(shared_from_this());
}

void Connection::flush() {
  is_flush_due_ = false;
  if (session_ == nullptr) return;
  if (!is_writing_ && !session_->output().empty()) {
    is_writing_ = true;
    write(session_->output());
  }
  if (session_ == nullptr) return;
  if (has_peer_finished_ || session_->phase() == Session::Phase::kDead) return stop();
  if (session_->is_closing() && session_->output().empty() &&
      !std::exchange(has_finished_writing_, true)) {
    finish_writing();
  }
  read_if_wanted();
}

// Closing with input unread would reset the connection, and could destroy the reason just sent.
void Connection::finish_writing() {
  ErrorCode ignored;
  socket().shutdown(Socket::shutdown_send, ignored);
}

void Connection::on_handshake(const ErrorCode& error) {
  if (session_ == nullptr) return;
  if (error) return stop();
  is_reading_ = false;
  is_writing_ = false;
  flush();
}

void Connection::on_read(const ErrorCode& error, std::size_t size) {
  is_reading_ = false;
  if (session_ == nullptr) return;
  Gateway& gateway = worker_.shard().gateway();
  if (error) {
    has_peer_finished_ = true;  // It may still be reading, so it gets this turn's answers.
    return wake();
  }
  gateway.received(*session_, {buffer_.data(), size});
  if (size == buffer_.size() && size < kLargestBuffer) {
    buffer_.resize(std::min(4 * size, kLargestBuffer));
  }
  read_if_wanted();
}

void Connection::on_read(std::string_view bytes) {
  is_reading_ = false;
  if (session_ == nullptr) return;
  worker_.shard().gateway().received(*session_, bytes);
  read_if_wanted();
}

void Connection::on_unreadable(const Refusal& why) {
  if (session_ != nullptr) worker_.shard().gateway().close(*session_, why);
  on_read("");
}

void Connection::on_written(const ErrorCode& error, std::size_t size) {
  is_writing_ = false;
  if (session_ == nullptr) return;
  if (error) return stop();
  worker_.shard().gateway().sent(*session_, size);
  if (!session_->output().empty() || session_->is_closing() || !is_reading_) wake();
}

void Connection::read_if_wanted() {
  if (is_reading_ || has_peer_finished_ || (session_->is_full() && !session_->is_closing())) return;
  is_reading_ = true;
  read(asio::buffer(buffer_));
}

void Connection::stop() {
  worker_.shard().gateway().closed(*std::exchange(session_, nullptr));
  ErrorCode ignored;
  socket().close(ignored);
  worker_.forget(*this);
}

std::shared_ptr<Connection> make_connection(Worker& worker, Socket socket, const TlsContext& tls) {
  if (tls) return std::make_shared<TlsConnection>(worker, std::move(socket), tls);
  return std::make_shared<PlainConnection>(worker, std::move(socket));
}

}  // namespace ttt::server
