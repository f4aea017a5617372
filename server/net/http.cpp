#include "net/http.hpp"

#include <array>
#include <mutex>
#include <set>

#include <boost/asio/post.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <fmt/format.h>

#include "net/connection.hpp"
#include "net/worker.hpp"

namespace ttt::server {

// Exchanges can outlive the server, in the queue of a stopped io_context.
struct HttpServer::Shared {
  Handler handler;
  std::mutex mutex;
  std::multiset<std::uint64_t> connections;  // By network.
};

namespace {

namespace http = boost::beast::http;

constexpr auto kExchangeTime = std::chrono::seconds(10);
constexpr std::uint32_t kMostHeaderBytes = 8 << 10;

// Nothing inline, and nothing from another origin. No text can become markup, even by mistake.
constexpr const char* kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

using Request = http::request<http::empty_body>;

bool asks_for_web_socket(const Request& request) {
  constexpr std::size_t kKeyBytes = 24;
  return request.method() == http::verb::get && request.version() == 11 &&
         http::token_list(request[http::field::connection]).exists("upgrade") &&
         http::token_list(request[http::field::upgrade]).exists("websocket") &&
         request[http::field::sec_websocket_version] == "13" &&
         request[http::field::sec_websocket_key].size() == kKeyBytes;
}

std::string head_of(const HttpResponse& response) {
  const auto status = static_cast<http::status>(response.status);
  const char* more = status == http::status::method_not_allowed ? "Allow: GET, HEAD\r\n"
                     : status == http::status::upgrade_required
                         ? "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                         : "";
  return fmt::format(
      "HTTP/1.1 {} {}\r\n{}Content-Type: {}\r\nCache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\nContent-Security-Policy: {}\r\n"
      "Referrer-Policy: no-referrer\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
      response.status, std::string_view(http::obsolete_reason(status)), more, response.content_type,
      kContentSecurityPolicy, response.body.size());
}

// One request and its response, within one deadline.
class Exchange final : public StreamUser {
 public:
  Exchange(std::shared_ptr<HttpServer::Shared> server, Worker& worker, Stream stream,
           const IpAddress& source)
      : server_(std::move(server)),
        worker_(worker),
        stream_(std::move(stream)),
        deadline_(worker.io(), kExchangeTime),
        source_(source) {}

  ~Exchange() override {
    const std::scoped_lock lock(server_->mutex);
    server_->connections.erase(server_->connections.find(network_of(source_)));
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  // The deadline keeps it alive. Other threads hold it only weakly, so it ends on its own.
  void start() {
    deadline_.async_wait([this, self = shared_from_this()](ErrorCode error) {
      if (!error) stream_.socket().close(error);
    });
    stream_.handshake(Stream::Role::kAccepted, *this);
  }

 private:
  void on_handshake(const ErrorCode& error) override {
    if (error) return finish();
    stream_.read(asio::buffer(chunk_), *this);
  }

  void on_read(const ErrorCode& error, std::size_t size) override {
    ErrorCode verdict = error;
    bytes_.append(chunk_.data(), size);
    if (!error) parsed_ += parser_.put(asio::buffer(bytes_) + parsed_, verdict);
    if (parser_.is_header_done() && !verdict) return answer();
    if (bytes_.size() >= kMostHeaderBytes) {
      return respond({431, "the request's header is too large\n"});
    }
    if (verdict != http::error::need_more) return respond({400, "this is not an HTTP request\n"});
    stream_.read(asio::buffer(chunk_, kMostHeaderBytes - bytes_.size()), *this);
  }

  void answer() {
    const Request& request = parser_.get();
    if (request.method() != http::verb::get && request.method() != http::verb::head) {
      return respond({405, "only GET and HEAD are allowed\n"});
    }
    const std::string_view target = request.target();
    HttpRequest summary{.path = std::string(target.substr(0, target.find('?'))),
                        .host = request[http::field::host],
                        .origin = request[http::field::origin],
                        .source = source_};
    const std::weak_ptr weak = std::static_pointer_cast<Exchange>(shared_from_this());
    if (asks_for_web_socket(request)) {
      summary.upgrade = [weak, &worker = worker_](Peer peer,
                                                  std::optional<v1::ErrorCode> over_limit) {
        asio::post(worker.io(), [=, &worker] {
          const auto self = weak.lock();
          self ? self->upgrade(peer, over_limit) : worker.release(peer);
        });
      };
    }
    server_->handler(summary, [weak, &worker = worker_](const HttpResponse& response) {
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
                    web_socket::accept_for(parser_.get()[http::field::sec_websocket_key])));
    worker_.start(std::make_shared<Connection>(worker_, std::move(stream_), std::move(socket)),
                  peer, over_limit);
    finish();
  }

  void respond(const HttpResponse& response) {
    bytes_ = head_of(response);
    if (parser_.get().method() != http::verb::head) bytes_ += response.body;
    stream_.write(bytes_, *this);
  }

  void on_written(const ErrorCode& error, std::size_t size) override {
    error || bytes_.erase(0, size).empty() ? finish() : stream_.write(bytes_, *this);
  }

  void finish() { deadline_.cancel(); }

  std::shared_ptr<HttpServer::Shared> server_;
  Worker& worker_;
  Stream stream_;
  Timer deadline_;
  IpAddress source_;
  std::array<char, 2048> chunk_{};
  std::string bytes_;  // The request, and then what is left to send of the response.
  std::size_t parsed_ = 0;
  http::request_parser<http::empty_body> parser_;
};

}  // namespace

HttpServer::HttpServer(Handler handler) : shared_(std::make_shared<Shared>()) {
  shared_->handler = std::move(handler);
}

void HttpServer::serve(Worker& worker, Socket socket, const IpAddress& source,
                       const TlsContext& tls) {
  {
    const std::scoped_lock lock(shared_->mutex);
    if (shared_->connections.size() >= kMostConnections ||
        shared_->connections.count(network_of(source)) >= kMostConnectionsPerAddress) {
      return;
    }
    shared_->connections.insert(network_of(source));
  }
  worker.adopt(std::move(socket), [=, shared = shared_, &worker](Socket own) {
    std::make_shared<Exchange>(shared, worker, Stream(std::move(own), tls), source)->start();
  });
}

}  // namespace ttt::server
