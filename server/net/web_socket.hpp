// A session's frames as JSON messages on a WebSocket. The gateway sees the same bytes as it would
// from TCP, so every limit holds alike. Only http.cpp includes this, as Beast is slow to compile.
#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/websocket/ssl.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "net/connection.hpp"
#include "net/json_frames.hpp"

namespace ttt::server {

template <typename Stream>
class WebSocketConnection final : public Connection {
 public:
  using Request = boost::beast::http::request<boost::beast::http::empty_body>;

  WebSocketConnection(Worker& worker, Stream stream, TlsContext tls, Request request)
      : Connection(worker),
        tls_(std::move(tls)),
        stream_(std::move(stream)),
        request_(std::move(request)) {
    stream_.read_message_max(kMaxJsonFrameBytes);
    stream_.auto_fragment(false);
  }

 private:
  void handshake() override {
    stream_.async_accept(request_, [this, self = shared_from_this()](ErrorCode error) {
      request_ = {};
      on_handshake(error);
    });
  }

  void read(asio::mutable_buffer /*unused*/) override {
    message_.clear();
    stream_.async_read(message_, [this, self = shared_from_this()](ErrorCode error,
                                                                   std::size_t size) {
      if (error) return on_read(error, 0);
      const auto frame = frame_from_json({static_cast<const char*>(message_.data().data()), size});
      if (frame) return on_read(*frame);
      on_unreadable(
          {v1::ERROR_CODE_MALFORMED_FRAME, "the message is not a ttt.v1.ClientFrame in JSON"});
    });
  }

  void write(std::string_view bytes) override {
    const std::size_t frame_size = first_frame_to_json(bytes, json_);
    stream_.async_write(asio::buffer(json_), [this, self = shared_from_this(), frame_size](
                                                 ErrorCode error, std::size_t /*size*/) {
      on_written(error, frame_size);
    });
  }

  void finish_writing() override {
    stream_.async_close(boost::beast::websocket::close_code::normal,
                        [self = shared_from_this()](ErrorCode /*error*/) {});
  }

  Socket& socket() override { return boost::beast::get_lowest_layer(stream_); }

  TlsContext tls_;
  boost::beast::websocket::stream<Stream, /*deflateSupported=*/false> stream_;
  Request request_;
  boost::beast::flat_buffer message_;
  std::string json_;
};

}  // namespace ttt::server
