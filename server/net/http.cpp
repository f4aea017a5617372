#include "net/http.hpp"

#include <set>

#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "net/web_socket.hpp"

namespace ttt::server {

// Exchanges can outlive the server, in the queue of a stopped io_context.
struct HttpServer::Shared {
  Handler handler;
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

// One request and its response, within one deadline.
template <typename Stream>
class Exchange : public std::enable_shared_from_this<Exchange<Stream>> {
 public:
  Exchange(std::shared_ptr<HttpServer::Shared> server, Stream stream, const IpAddress& source,
           TlsContext tls)
      : server_(std::move(server)),
        counted_(server_->connections.insert(network_of(source))),
        tls_(std::move(tls)),
        stream_(std::move(stream)),
        deadline_(stream_.get_executor(), kExchangeTime),
        source_(source) {}

  ~Exchange() { server_->connections.erase(counted_); }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  void start() {
    deadline_.async_wait([weak = this->weak_from_this()](ErrorCode error) {
      if (const auto self = weak.lock()) self->stream_.lowest_layer().close(error);
    });
    if constexpr (std::is_same_v<Stream, Socket>) {
      read();
    } else {
      stream_.async_handshake(Stream::server, [self = this->shared_from_this()](ErrorCode error) {
        if (!error) self->read();
      });
    }
  }

 private:
  void read() {
    parser_.header_limit(kMostHeaderBytes);
    http::async_read_header(stream_, buffer_, parser_,
                            [self = this->shared_from_this()](
                                ErrorCode error, std::size_t /*size*/) { self->answer(error); });
  }

  void answer(const ErrorCode& error) {
    if (error == http::error::header_limit) {
      return respond({431, "the request's header is too large\n"});
    }
    if (error) return respond({400, "this is not an HTTP request\n"});
    const auto& request = parser_.get();
    if (request.method() != http::verb::get && request.method() != http::verb::head) {
      response_.set(http::field::allow, "GET, HEAD");
      return respond({405, "only GET and HEAD are allowed\n"});
    }
    const std::string_view target = request.target();
    HttpRequest summary{.path = std::string(target.substr(0, target.find('?'))),
                        .host = request[http::field::host],
                        .origin = request[http::field::origin],
                        .source = source_};
    if (boost::beast::websocket::is_upgrade(request)) {
      summary.upgrade = [this](Worker& worker) {
        return std::make_shared<WebSocketConnection<Stream>>(worker, std::move(stream_), tls_,
                                                             parser_.release());
      };
    }
    server_->handler(summary, [self = this->shared_from_this()](HttpResponse response) {
      self->respond(std::move(response));
    });
  }

  void respond(HttpResponse response) {
    response_.result(response.status);
    response_.set(http::field::content_type, response.content_type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Content-Security-Policy", kContentSecurityPolicy);
    response_.set("Referrer-Policy", "no-referrer");
    response_.keep_alive(false);
    response_.content_length(response.body.size());
    if (parser_.get().method() != http::verb::head) response_.body() = std::move(response.body);
    http::async_write(
        stream_, response_,
        [self = this->shared_from_this()](ErrorCode /*error*/, std::size_t /*size*/) {});
  }

  std::shared_ptr<HttpServer::Shared> server_;
  std::multiset<std::uint64_t>::iterator counted_;
  TlsContext tls_;
  Stream stream_;
  Timer deadline_;
  IpAddress source_;
  boost::beast::flat_buffer buffer_{2 * std::size_t{kMostHeaderBytes}};
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;
};

}  // namespace

HttpServer::HttpServer(Handler handler)
    : shared_(std::make_shared<Shared>(Shared{std::move(handler)})) {}

void HttpServer::serve(Socket socket, const IpAddress& source, const TlsContext& tls) {
  if (shared_->connections.size() >= kMostConnections ||
      shared_->connections.count(network_of(source)) >= kMostConnectionsPerAddress) {
    return;
  }
  using Secure = asio::ssl::stream<Socket>;
  if (tls) {
    return std::make_shared<Exchange<Secure>>(shared_, Secure(std::move(socket), *tls), source, tls)
        ->start();
  }
  std::make_shared<Exchange<Socket>>(shared_, std::move(socket), source, tls)->start();
}

}  // namespace ttt::server
