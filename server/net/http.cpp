#include "net/http.hpp"

#include <array>

#include <boost/asio/post.hpp>
#include <boost/beast/http/parser.hpp>
#include <fmt/format.h>

#include "net/connection.hpp"
#include "net/http_message.hpp"
#include "net/waiting_room.hpp"
#include "net/worker.hpp"

namespace ttt::server {

// Exchanges can outlive the server, in the queue of a stopped io_context.
struct HttpServer::Shared {
  Handler handler;
  Trust trust;
  std::shared_ptr<WaitingRoom> room;
};

namespace {

namespace http = boost::beast::http;

constexpr auto kExchangeTime = std::chrono::seconds(10);
constexpr std::size_t kMostConnectionsPerAddress = 4096;  // Each browser of a school opens six.
constexpr std::uint32_t kMostHeaderBytes = 8 << 10;

// One connection's requests and responses, each within a deadline.
class Exchange final : public StreamUser, private Waiter {
 public:
  Exchange(std::shared_ptr<HttpServer::Shared> server, Worker& worker, Stream stream,
           const IpAddress& source)
      : server_(std::move(server)),
        worker_(worker),
        stream_(std::move(stream)),
        deadline_(worker.io()),
        source_(source),
        peer_(server_->trust.identify(source).peer) {
    peer_.is_exempt |= server_->trust.proxies.contains(source);  // Its visitors pay.
  }

  void start() {
    await_request(kExchangeTime);
    if (!stream_.needs_handshake()) return shake_hands();
    pay_then(peer_, price::kTlsHandshake, &Exchange::shake_hands);
  }

 private:
  using Step = void (Exchange::*)();

  std::weak_ptr<Exchange> weak() { return std::static_pointer_cast<Exchange>(shared_from_this()); }

  // The deadline keeps it alive. Other threads hold it only weakly, so it ends on its own.
  void await_request(std::chrono::seconds time) {
    place_.reset();
    place_ = server_->room->enter(peer_.is_exempt ? std::nullopt : std::optional(peer_.network),
                                  [weak = weak(), &worker = worker_] {
                                    asio::post(worker.io(), [weak] {
                                      if (const auto self = weak.lock()) self->finish();
                                    });
                                  });
    set_deadline(time);
  }

  void set_deadline(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([this, self = shared_from_this()](ErrorCode error) {
      if (!error) finish();
    });
  }

  void pay_then(Peer peer, Cost cost, Step step) {
    quota_ = worker_.shard().gateway().quotas().open(peer);
    cost_ = cost;
    step_ = step;
    if (!quota_ || !quota_->must_wait(*this)) serve();
  }

  void serve() override {
    const auto self = shared_from_this();
    if (quota_) quota_->charge(cost_);
    (this->*step_)();
  }

  void shake_hands() { stream_.handshake(Stream::Role::kAccepted, *this); }

  void on_handshake(const ErrorCode& error) override {
    if (error) return finish();
    stream_.read(asio::buffer(chunk_), *this);
  }

  void on_read(const ErrorCode& error, std::size_t size) override {
    if (error && bytes_.empty()) return finish();
    ErrorCode verdict = error;
    bytes_.append(chunk_.data(), size);
    if (std::exchange(is_idle_, false)) set_deadline(kExchangeTime);
    // Some clients send an empty line after a request, which must not spoil the next.
    if (parsed_ == 0 && bytes_.starts_with("\r\n")) parsed_ = 2;
    if (!error) parsed_ += parser_->put(asio::buffer(bytes_) + parsed_, verdict);
    if (parser_->is_header_done() && !verdict) return take_request();
    if (bytes_.size() >= kMostHeaderBytes) {
      return respond({431, "the request's header is too large\n"});
    }
    if (verdict != http::error::need_more) return respond({400, "this is not an HTTP request\n"});
    stream_.read(asio::buffer(chunk_, kMostHeaderBytes - bytes_.size()), *this);
  }

  void take_request() {
    const RequestHead& request = parser_->get();
    const std::optional<Target> target = target_of(request);
    if (!target) return respond({400, "the request needs one valid Host header\n"});
    request_ = {.path = std::string(target->path),
                .host = std::string(target->host),
                .origin = request[http::field::origin],
                .visitor = server_->trust.identify(source_, forwarded_for(request))};
    is_kept_alive_ =
        asks_to_be_kept_alive(request) && parser_->is_done() && parsed_ == bytes_.size();
    // A probe may share its address with visitors.
    if (!is_kept_alive_ && (request_.path == "/healthz" || request_.path == "/readyz"))
      return answer();
    pay_then(request_.visitor.peer,
             price::kHttpRequest + price::of(bytes_.size(), price::kByteRead), &Exchange::answer);
  }

  void answer() {
    const RequestHead& request = parser_->get();
    if (request.method() != http::verb::get && request.method() != http::verb::head) {
      return respond({request.method() == http::verb::unknown ? 501U : 405U,
                      "only GET and HEAD are allowed\n"});
    }
    if (asks_for_web_socket(request)) {
      request_.upgrade = [weak = weak(), &worker = worker_](
                             Peer peer, std::optional<v1::ErrorCode> over_limit) {
        asio::post(worker.io(), [=, &worker] {
          const auto self = weak.lock();
          self && self->stream_.socket().is_open() ? self->upgrade(peer, over_limit)
                                                   : worker.release(peer);
        });
      };
    }
    server_->handler(request_, [weak = weak(), &worker = worker_](const HttpResponse& response) {
      asio::post(worker.io(), [=] {
        if (const auto self = weak.lock()) self->respond(response);
      });
    });
  }

  void upgrade(Peer peer, std::optional<v1::ErrorCode> over_limit) {
    auto socket = std::make_unique<JsonSocket>(
        web_socket::Sender::kServer,
        fmt::format("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                    "Connection: Upgrade\r\nSec-WebSocket-Accept: {}\r\n\r\n",
                    web_socket::accept_for(parser_->get()[http::field::sec_websocket_key])));
    worker_.start(std::make_shared<Connection>(worker_, std::move(stream_), std::move(socket)),
                  peer, over_limit);
    finish();
  }

  void respond(const HttpResponse& response) {
    bytes_ = bytes_of(response, parser_->get(), is_kept_alive_);
    stream_.write(bytes_, *this);
  }

  void on_written(const ErrorCode& error, std::size_t size) override {
    if (quota_) quota_->charge(price::kWrite + price::of(size, price::kByteWritten));
    if (!error && !bytes_.erase(0, size).empty()) return stream_.write(bytes_, *this);
    if (error || !std::exchange(is_kept_alive_, false)) return finish();
    parser_.emplace();
    parsed_ = 0;
    is_idle_ = true;
    await_request(kKeepAliveTime);
    stream_.read(asio::buffer(chunk_), *this);
  }

  void finish() {
    ErrorCode ignored;
    unlink();
    deadline_.cancel();
    stream_.socket().close(ignored);
  }

  std::shared_ptr<HttpServer::Shared> server_;
  Worker& worker_;
  Stream stream_;
  Timer deadline_;
  IpAddress source_;
  Peer peer_;
  std::array<char, 2048> chunk_{};
  std::string bytes_;  // The request, and then what is left to send of the response.
  std::size_t parsed_ = 0;
  std::optional<http::request_parser<http::empty_body>> parser_{std::in_place};
  HttpRequest request_;
  bool is_kept_alive_ = false;
  bool is_idle_ = false;  // Between a response and the first byte of the next request.
  WaitingRoom::Place place_;
  QuotaPtr quota_;
  Cost cost_{};  // Of the step that waits for its turn.
  Step step_ = nullptr;
};

}  // namespace

HttpServer::HttpServer(Trust trust, std::size_t most_connections, Handler handler)
    : shared_(std::make_shared<Shared>(
          Shared{std::move(handler), std::move(trust),
                 std::make_shared<WaitingRoom>(most_connections, kMostConnectionsPerAddress)})) {}

void HttpServer::serve(Worker& worker, Socket socket, const IpAddress& source,
                       const TlsContext& tls) {
  worker.adopt(std::move(socket), [=, shared = shared_, &worker](Socket own) {
    std::make_shared<Exchange>(shared, worker, Stream(std::move(own), tls), source)->start();
  });
}

}  // namespace ttt::server
