#include "net/connection.hpp"

#include <boost/asio/connect.hpp>

#include "lc2/text.hpp"
#include "net/worker.hpp"
#include "ttt/json.hpp"

namespace ttt::server {
namespace {

// A player's frames are tiny. Only a connection that keeps filling its buffer gets a larger one.
constexpr std::size_t kSmallestBuffer = 120;
constexpr std::size_t kLargestBuffer = 32 << 10;
constexpr std::size_t kLargestBufferOfAPayer = 2
                                               << 10;  // One read is parsed before it is paid for.

Refusal refusal_for(const JsonSocket::Input& input) {
  constexpr std::size_t kLongestExplained = 600;  // Explaining is slow, and is not paid for.
  if (input.fault == JsonSocket::Fault::kTooBig) return {v1::ERROR_CODE_FRAME_TOO_LARGE};
  std::string message = "the message is not a ttt.v1.ClientFrame in JSON";
  if (v1::ClientFrame frame;
      !input.wrong_message.empty() && input.wrong_message.size() <= kLongestExplained) {
    message += ": " + lc2::printable(explain_json(input.wrong_message, frame));
  }
  return {v1::ERROR_CODE_MALFORMED_FRAME, std::move(message)};
}

}  // namespace

void Connection::start(Place place, Peer peer, std::optional<v1::ErrorCode> over_limit) {
  place_ = place;
  peer_ = peer;
  buffer_.resize(kSmallestBuffer);
  endpoint_ = &worker_.shard().gateway().open(*this, peer, over_limit);
  if (!endpoint_->must_wait()) shake_hands();
}

void Connection::shake_hands() {
  const auto self = shared_from_this();
  has_begun_ = true;
  endpoint_->charge(price::kConnection +
                    (stream_.needs_handshake() ? price::kTlsHandshake : Cost()));
  stream_.handshake(Stream::Role::kAccepted, *this);
}

void Connection::resume() {
  if (!has_begun_) return shake_hands();
  if (has_peer_finished_) return wake();
  unread_bytes_ > 0 ? take_input() : read_if_wanted();
}

void Connection::dial(Place place, const Member& other, bool needs_proxy_header) {
  using asio::ip::tcp;
  place_ = place;
  buffer_.resize(kLargestBuffer);
  endpoint_ = &worker_.shard().links().open(*this, other.node);

  const auto on_connect = [this, self = shared_from_this(), needs_proxy_header](
                              ErrorCode error, const tcp::endpoint& /*reached*/) {
    if (!error) stream_.socket().set_option(tcp::no_delay(true), error);
    if (!error && needs_proxy_header) {
      stream_.socket().send(asio::buffer(std::string_view("PROXY UNKNOWN\r\n")), 0, error);
    }
    error || endpoint_ == nullptr ? on_handshake(error)
                                  : stream_.handshake(Stream::Role::kDialled, *this);
  };
  const auto resolver = std::make_shared<tcp::resolver>(stream_.socket().get_executor());
  resolver->async_resolve(
      other.address.host, std::to_string(other.address.port),
      [this, resolver, on_connect](ErrorCode error, const tcp::resolver::results_type& found) {
        if (error || endpoint_ == nullptr) return on_handshake(error);
        asio::async_connect(stream_.socket(), found, on_connect);
      });
}

Endpoint& Connection::endpoint() {
  worker_.begin_turn();
  return *endpoint_;
}

void Connection::wake() {
  if (std::exchange(is_flush_due_, true)) return;
  worker_.flush_soon(std::static_pointer_cast<Connection>(shared_from_this()));
}

void Connection::flush() {
  is_flush_due_ = false;
  if (endpoint_ == nullptr) return;
  if (!is_writing_ && web_socket_) fill_web_socket();
  if (!is_writing_ && !output().empty()) {
    is_writing_ = true;
    stream_.write(output(), *this);
  }
  if (endpoint_ == nullptr) return;
  // Frames that came before the end may still be waiting for their turn.
  if ((has_peer_finished_ && !endpoint_->is_waiting()) ||
      endpoint_->phase() == Endpoint::Phase::kDead)
    return stop();
  // Closing with input unread would reset the connection, and could destroy the reason just sent.
  if (endpoint_->is_closing() && endpoint_->output().empty() && output().empty() &&
      !std::exchange(has_finished_writing_, true)) {
    ErrorCode ignored;
    stream_.socket().shutdown(Socket::shutdown_send, ignored);
  }
  read_if_wanted();
}

void Connection::fill_web_socket() {
  if (const std::size_t taken = web_socket_->send(endpoint_->output())) {
    endpoint().sent(taken);
  }
  if (endpoint_->is_closing() && endpoint_->output().empty()) web_socket_->close();
}

std::string_view Connection::output() const {
  return web_socket_ ? web_socket_->output() : endpoint_->output();
}

void Connection::on_handshake(const ErrorCode& error) {
  if (endpoint_ == nullptr) return;
  if (error) return stop();
  is_reading_ = false;
  is_writing_ = false;
  flush();
}

void Connection::on_read(const ErrorCode& error, std::size_t size) {
  is_reading_ = false;
  if (endpoint_ == nullptr) return;
  if (error) {
    has_peer_finished_ = true;  // It may still be reading, so it gets this turn's answers.
    return wake();
  }
  unread_bytes_ = static_cast<std::uint16_t>(size);
  take_input();
}

void Connection::take_input() {
  if (endpoint().must_wait()) return;
  const std::size_t size = std::exchange(unread_bytes_, 0);
  const std::string_view bytes(buffer_.data(), size);
  endpoint_->charge(price::kRead + price::of(size, price::kByteRead));
  if (web_socket_) {
    read_web_socket(bytes);
  } else {
    endpoint_ = &endpoint_->received(bytes);
  }
  if (size == buffer_.size()) {
    buffer_.resize(
        std::min(4 * size, endpoint_->is_charged() ? kLargestBufferOfAPayer : kLargestBuffer));
  }
  read_if_wanted();
}

void Connection::read_web_socket(std::string_view bytes) {
  const JsonSocket::Input input = web_socket_->receive(bytes);
  if (!input.frames.empty()) endpoint_ = &endpoint().received(input.frames);
  if (input.fault != JsonSocket::Fault::kNone) endpoint().close(refusal_for(input));
  has_peer_finished_ = input.has_peer_closed;
  if (has_peer_finished_ || !output().empty()) wake();
}

void Connection::on_written(const ErrorCode& error, std::size_t size) {
  is_writing_ = false;
  if (endpoint_ == nullptr) return;
  if (error) return stop();
  web_socket_ ? web_socket_->sent(size) : endpoint().sent(size);
  if (!output().empty() || !endpoint_->output().empty() || endpoint_->is_closing() ||
      !is_reading_) {
    wake();
  }
}

void Connection::read_if_wanted() {
  if (is_reading_ || has_peer_finished_ || unread_bytes_ > 0 || endpoint_->is_waiting() ||
      (endpoint_->is_full() && !endpoint_->is_closing())) {
    return;
  }
  is_reading_ = true;
  stream_.read(asio::buffer(buffer_), *this);
}

void Connection::stop() {
  endpoint().closed();
  endpoint_ = nullptr;
  ErrorCode ignored;
  stream_.socket().close(ignored);
  worker_.forget(*this);
}

}  // namespace ttt::server
