// Carries one endpoint's bytes over a stream: one reader, one writer, and one way to stop.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "gateway/session.hpp"
#include "messages/endpoint.hpp"
#include "model/prefetch.hpp"
#include "net/stream.hpp"
#include "ttt/json_socket.hpp"

namespace ttt::server {

class Worker;

class Connection final : public StreamUser, public Transport {
 public:
  using Place = std::list<std::shared_ptr<Connection>>::iterator;

  // `web_socket` is null for the binary protocol.
  Connection(Worker& worker, Stream stream, std::unique_ptr<JsonSocket> web_socket = nullptr)
      : worker_(worker), web_socket_(std::move(web_socket)), stream_(std::move(stream)) {}

  void start(Place place, Peer peer, std::optional<v1::ErrorCode> over_limit);
  // The same with a socket that is not yet connected, as a link to another node.
  void dial(Place place, const Member& other, bool needs_proxy_header);

  // Does whatever the endpoint now needs: writes its output, starts reading again, or closes.
  void flush();

  bool can_wait() const { return endpoint_ != nullptr && endpoint_->is_only_watching(); }
  void prefetch() const { server::prefetch(endpoint_, sizeof(Session)); }
  Place place() const { return place_; }
  const std::optional<Peer>& peer() const { return peer_; }  // None if it was dialled here.

 private:
  void wake() override;
  void resume() override;
  std::string binding() override { return stream_.binding(); }
  void on_handshake(const ErrorCode& error) override;
  void on_read(const ErrorCode& error, std::size_t size) override;
  void on_written(const ErrorCode& error, std::size_t size) override;

  Endpoint& endpoint();  // For calls that change it.
  void shake_hands();
  void take_input();
  void read_web_socket(std::string_view bytes);
  void fill_web_socket();
  std::string_view output() const;
  void read_if_wanted();
  void stop();

  Worker& worker_;
  Endpoint* endpoint_ = nullptr;  // Null once stopped.
  bool is_reading_ = true;        // The handshake counts as both.
  bool is_writing_ = true;
  bool is_flush_due_ = false;
  bool has_peer_finished_ = false;
  bool has_finished_writing_ = false;
  bool has_begun_ = false;
  std::uint16_t unread_bytes_ = 0;  // In the buffer, while the endpoint must wait.
  std::unique_ptr<JsonSocket> web_socket_;
  std::vector<char> buffer_;
  Stream stream_;
  Place place_;
  std::optional<Peer> peer_;
};

}  // namespace ttt::server
