#include "net/http.hpp"

#include <array>
#include <set>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <fmt/format.h>

#include "net/connection.hpp"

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
  Exchange(std::shared_ptr<HttpServer::Shared> server, Stream stream, const IpAddress& source)
      : server_(std::move(server)),
        counted_(server_->connections.insert(network_of(source))),
        stream_(std::move(stream)),
        deadline_(stream_.socket().get_executor(), kExchangeTime),
        source_(source) {}

  ~Exchange() override { server_->connections.erase(counted_); }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  void start() {
    deadline_.async_wait([this, weak = weak_from_this()](ErrorCode error) {
      if (const auto self = weak.lock()) stream_.socket().close(error);
    });
    stream_.handshake(Stream::Role::kAccepted, *this);
  }

 private:
  void on_handshake(const ErrorCode& error) override {
    if (!error) stream_.read(asio::buffer(chunk_), *this);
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
    if (asks_for_web_socket(request)) {
      summary.upgrade = [&](Worker& worker) {
        return std::make_shared<Connection>(
            worker, std::move(stream_),
            std::make_unique<JsonSocket>(request[http::field::sec_websocket_key]));
      };
    }
    server_->handler(summary, [this, self = shared_from_this()](const HttpResponse& response) {
      respond(response);
    });
  }

  void respond(const HttpResponse& response) {
    bytes_ = head_of(response);
    if (parser_.get().method() != http::verb::head) bytes_ += response.body;
    stream_.write(bytes_, *this);
  }

  void on_written(const ErrorCode& error, std::size_t size) override {
    if (!error && !bytes_.erase(0, size).empty()) stream_.write(bytes_, *this);
  }

  std::shared_ptr<HttpServer::Shared> server_;
  std::multiset<std::uint64_t>::iterator counted_;
  Stream stream_;
  Timer deadline_;
  IpAddress source_;
  std::array<char, 2048> chunk_{};
  std::string bytes_;  // The request, and then what is left to send of the response.
  std::size_t parsed_ = 0;
  http::request_parser<http::empty_body> parser_;
};

}  // namespace

HttpServer::HttpServer(Handler handler)
    : shared_(std::make_shared<Shared>(Shared{std::move(handler)})) {}

void HttpServer::serve(Socket socket, const IpAddress& source, const TlsContext& tls) {
  if (shared_->connections.size() >= kMostConnections ||
      shared_->connections.count(network_of(source)) >= kMostConnectionsPerAddress) {
    return;
  }
  std::make_shared<Exchange>(shared_, Stream(std::move(socket), tls), source)->start();
}

}  // namespace ttt::server
