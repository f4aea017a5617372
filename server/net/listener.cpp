#include "net/listener.hpp"

#include <boost/asio/read.hpp>

#include "net/proxy_header.hpp"

namespace ttt::server {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

constexpr auto kAcceptBackoff = 50ms;
constexpr auto kProxyHeaderTime = 5s;

}  // namespace

// Reads the header and not a byte more, since TLS or a frame comes next.
class Listener::ProxyReader : public std::enable_shared_from_this<ProxyReader> {
 public:
  ProxyReader(Listener& listener, Socket socket, const IpAddress& proxy)
      : listener_(listener),
        socket_(std::move(socket)),
        deadline_(socket_.get_executor()),
        proxy_(proxy) {}

  void start() {
    place_ = listener_.awaiting_header_->enter(std::nullopt, [this] { deadline_.cancel(); });
    deadline_.expires_after(kProxyHeaderTime);
    deadline_.async_wait(
        [self = shared_from_this()](ErrorCode error) { self->socket_.close(error); });
    if (listener_.proxy_ == Proxy::kRequired) return read();
    bytes_.resize(8);
    socket_.async_receive(asio::buffer(bytes_), Socket::message_peek,
                          [this, self = shared_from_this()](ErrorCode error, std::size_t size) {
                            if (error) return finish(std::nullopt);
                            if (!could_start_proxy_header({bytes_.data(), size})) {
                              return finish(proxy_);
                            }
                            bytes_.clear();
                            read();
                          });
  }

 private:
  void read() {
    const ProxyHeader header = parse_proxy_header(bytes_);
    if (!header.is_valid) {
      const bool is_first = !std::exchange(listener_.has_missed_header_, true);
      listener_.log_.write(
          is_first ? Log::Level::kWarn : Log::Level::kDebug,
          "closed a connection with no PROXY header, which --proxy-protocol requires");
      return finish(std::nullopt);
    }
    if (header.missing_bytes == 0) return finish(header.source.value_or(proxy_));
    bytes_.resize(bytes_.size() + header.missing_bytes);
    asio::async_read(socket_, asio::buffer(bytes_) + (bytes_.size() - header.missing_bytes),
                     [this, self = shared_from_this()](ErrorCode error, std::size_t /*size*/) {
                       error ? finish(std::nullopt) : read();
                     });
  }

  void finish(const std::optional<IpAddress>& source) {
    place_.reset();
    deadline_.cancel();
    if (source && socket_.is_open() && listener_.acceptor_.is_open()) {
      listener_.on_connection_(std::move(socket_), *source);
    }
  }

  Listener& listener_;
  Socket socket_;
  Timer deadline_;
  IpAddress proxy_;
  std::string bytes_;
  WaitingRoom::Place place_;
};

Listener::Listener(asio::io_context& io, const Address& address, std::string_view flag, Proxy proxy,
                   std::size_t most_headers_awaited, const Log& log)
    : acceptor_(io),
      pause_(io),
      proxy_(proxy),
      log_(log),
      awaiting_header_(std::make_shared<WaitingRoom>(most_headers_awaited, 0)) {
  try {
    const tcp::endpoint endpoint =
        *tcp::resolver(io)
             .resolve(address.host, std::to_string(address.port), tcp::resolver::passive)
             .begin();
    acceptor_.open(endpoint.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.set_option(tcp::no_delay(true));  // Accepted sockets inherit it.
    acceptor_.bind(endpoint);
    acceptor_.listen();
  } catch (const boost::system::system_error& error) {
    const bool is_taken = error.code() == asio::error::address_in_use;
    throw std::runtime_error(
        fmt::format("cannot listen on {}: {}; {}choose another address with {}", to_string(address),
                    error.code().message(), is_taken ? "stop what is using it, or " : "", flag));
  }
}

void Listener::start(OnConnection on_connection) {
  on_connection_ = std::move(on_connection);
  accept();
}

void Listener::close() {
  ErrorCode ignored;
  acceptor_.close(ignored);
}

Address Listener::address() const {
  const tcp::endpoint endpoint = acceptor_.local_endpoint();
  return {endpoint.address().to_string(), endpoint.port()};
}

void Listener::accept() {
  acceptor_.async_accept(acceptor_.get_executor(), remote_, [this](ErrorCode error, Socket socket) {
    if (!acceptor_.is_open()) return;
    if (error) return back_off(error);
    if (std::exchange(is_failing_, false)) log_.info("accepting connections again");
    if (proxy_ == Proxy::kOff) {
      on_connection_(std::move(socket), to_ip(remote_.address()));
    } else {
      std::make_shared<ProxyReader>(*this, std::move(socket), to_ip(remote_.address()))->start();
    }
    accept();
  });
}

// Out of descriptors, an accept fails at once for as long as anyone is waiting.
void Listener::back_off(const ErrorCode& error) {
  if (!std::exchange(is_failing_, true)) {
    log_.warn("cannot accept connections for now: {}", error.message());
  }
  pause_.expires_after(kAcceptBackoff);
  pause_.async_wait([this](ErrorCode /*error*/) { accept(); });
}

}  // namespace ttt::server
