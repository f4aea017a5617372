#include "ttt/client/connection.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include "lc2/text.hpp"
#include "ttt/json_socket.hpp"

namespace ttt::client {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

constexpr auto kConnectTime = std::chrono::seconds(5);
constexpr auto kTimeForOneOfSeveral = std::chrono::milliseconds(1500);
constexpr auto kPauseAtFirst = std::chrono::milliseconds(500);
constexpr std::size_t kSmallestBuffer = 1 << 10;
constexpr std::size_t kLargestBuffer = 64 << 10;

// Has OpenSSL check the certificate against the name or address that was asked for.
void expect_host(SSL* ssl, const std::string& host) {
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) == 1) return;
  if (SSL_set1_host(ssl, host.c_str()) != 1 || SSL_set_tlsext_host_name(ssl, host.c_str()) != 1) {
    throw std::runtime_error("OpenSSL cannot check the name " + host);
  }
}

std::string through(JsonSocket& socket, std::string_view frames) {
  std::string bytes;
  do {
    frames.remove_prefix(socket.send(frames));
    bytes += socket.output();
    socket.sent(socket.output().size());
  } while (!frames.empty());
  return bytes;
}

// Where a redirect of the request for a WebSocket leads, as the address of a page.
std::optional<std::string> redirected_page(std::string_view head, const std::string& origin) {
  constexpr std::string_view kHeader = "\r\nlocation:";
  constexpr std::size_t kLongest = 200;
  const std::size_t at = lc2::to_lower(head).find(kHeader);
  if (head.substr(head.find(' ') + 1, 1) != "3" || at == std::string::npos) return std::nullopt;
  std::string_view url = head.substr(at + kHeader.size());
  url = url.substr(0, url.find('\r'));
  while (url.starts_with(' ')) url.remove_prefix(1);
  if (url.ends_with("/ws")) url.remove_suffix(2);
  const bool is_path = url.starts_with('/') && !url.starts_with("//");
  return (is_path ? origin : "") + lc2::printable(url.substr(0, kLongest));
}

}  // namespace

struct Connection::Link {
  explicit Link(asio::io_context& io) : socket(io), resolver(io) {}

  void with_stream(const auto& use) { tls ? use(*tls) : use(socket); }

  // Without a Close, proxies log a fault. The socket is about to close, so this does not wait.
  void send_close() {
    if (!web_socket || !output.empty()) return;
    web_socket->close();
    ErrorCode ignored;
    socket.non_blocking(true, ignored);
    with_stream(
        [&](auto& stream) { asio::write(stream, asio::buffer(web_socket->output()), ignored); });
  }

  Socket socket;
  tcp::resolver resolver;
  std::vector<tcp::endpoint> endpoints;  // Still to try.
  std::unique_ptr<asio::ssl::stream<Socket&>> tls;
  std::vector<char> input = std::vector<char>(kSmallestBuffer);
  std::string output;    // Being written, unless empty.
  std::string response;  // To the request for a WebSocket.
  std::unique_ptr<JsonSocket> web_socket;
  bool is_passing_on = false;  // To the next of those, if this one stays silent.
  bool has_begun = false;
};

Connection::Connection(asio::io_context& io, const Dialer& dialer, ConnectionObserver& observer,
                       std::size_t first_server)
    : io_(io),
      dialer_(dialer),
      observer_(observer),
      session_(
          observer, [this] { asio::post(io_, [this] { flush(); }); }, std::random_device()()),
      timer_(io),
      backoff_(static_cast<std::uint32_t>(Clock::now().time_since_epoch().count())),
      server_(first_server),
      untried_servers_(dialer.addresses.size()) {
  dial();
}

Connection::~Connection() {
  if (link_) link_->send_close();
}

void Connection::drop(Return when) {
  asio::post(io_, [this, when, link = link_] {
    if (!link || link != link_ || !has_connected_) return;
    lose({"the link was dropped on purpose"});
    if (when == Return::kAtOnce) dial();
  });
}

// Tries each in turn. Asio's own loop would hide a want of descriptors behind "cancelled".
void Connection::connect(const LinkPtr& link) {
  ErrorCode ignored;
  link->socket.close(ignored);
  link->is_passing_on = link->endpoints.size() > 1;
  wake_at(Clock::now() + (link->is_passing_on ? kTimeForOneOfSeveral : kConnectTime));
  link->socket.async_connect(link->endpoints.front(), [this, link](ErrorCode error) {
    if (link != link_) return;
    link->endpoints.erase(link->endpoints.begin());
    if (error) {
      return link->endpoints.empty() ? lose({.reason = error.message(), .cause = error})
                                     : connect(link);
    }
    if (std::exchange(link->is_passing_on, false)) wake_at(Clock::now() + kConnectTime);
    link->socket.set_option(tcp::no_delay(true), error);
    dialer_.tls ? shake_hands(link) : greet(link);
  });
}

void Connection::dial() {
  const LinkPtr link = link_ = std::make_shared<Link>(io_);
  wake_at(Clock::now() + kConnectTime);
  ErrorCode is_a_name;
  const asio::ip::address address = asio::ip::make_address(server().host, is_a_name);
  if (!is_a_name) {
    link->endpoints.emplace_back(address, server().port);
    return connect(link);
  }
  link->resolver.async_resolve(
      server().host, std::to_string(server().port), tcp::resolver::numeric_service,
      [this, link](ErrorCode error, const tcp::resolver::results_type& found) {
        if (link != link_) return;
        if (error) return lose({.reason = error.message(), .cause = error});
        link->endpoints.assign(found.begin(), found.end());
        connect(link);
      });
}

void Connection::shake_hands(const LinkPtr& link) {
  link->tls = std::make_unique<asio::ssl::stream<Socket&>>(link->socket, *dialer_.tls);
  expect_host(link->tls->native_handle(), server().host);
  link->tls->async_handshake(asio::ssl::stream_base::client, [this, link](ErrorCode error) {
    if (link != link_) return;
    if (!error) return greet(link);
    const long verdict = SSL_get_verify_result(link->tls->native_handle());
    lose({verdict != X509_V_OK
              ? fmt::format("its certificate was refused: {}; check the host name and --ca",
                            X509_verify_cert_error_string(verdict))
              : fmt::format("TLS failed: {}; if the server does not use TLS, leave out --tls, and "
                            "use no https URL",
                            error.message())});
  });
}

const Page* Connection::page() const {
  const auto found = dialer_.pages.find(server_ % dialer_.addresses.size());
  return found == dialer_.pages.end() ? nullptr : &found->second;
}

void Connection::greet(const LinkPtr& link) {
  page() != nullptr ? upgrade(link, *page()) : begin(link);
}

void Connection::upgrade(const LinkPtr& link, const Page& page) {
  constexpr std::size_t kMostResponseBytes = 16 << 10;
  const std::string key = web_socket::to_key(make_token());
  link->output = fmt::format(
      "GET {}ws HTTP/1.1\r\nHost: {}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {}\r\n{}\r\n",
      page.path, page.authority, key,
      dialer_.forwarded_for.empty() ? "" : "X-Forwarded-For: " + dialer_.forwarded_for + "\r\n");
  const std::string origin = (dialer_.tls ? "https://" : "http://") + page.authority;
  const auto on_response = [this, link, key, origin](ErrorCode error, std::size_t size) {
    if (link != link_) return;
    const std::string head = link->response.substr(0, size);
    if (error || !head.starts_with("HTTP/")) {
      return lose({"it did not answer in HTTP; check the port, and http against https"});
    }
    if (head.starts_with("HTTP/1.1 503")) {
      return lose({.reason = "the server is unavailable, or at a limit of connections",
                   .code = v1::ERROR_CODE_TOO_MANY_CONNECTIONS});
    }
    // It is not followed: a seat's token goes only to the address that the user gave.
    if (const auto other = redirected_page(head, origin))
      return lose({fmt::format("it redirects to {}; if you trust that, use it instead", *other)});
    if (!head.starts_with("HTTP/1.1 101") ||
        head.find(web_socket::accept_for(key)) == std::string::npos) {
      return lose({fmt::format(
          "it answered '{}' when asked for a WebSocket; check the page's address",
          lc2::printable(head.substr(0, std::min<std::size_t>(head.find('\r'), 80))))});
    }
    link->web_socket = std::make_unique<JsonSocket>(web_socket::Sender::kClient, "");
    std::string().swap(link->response);  // A server says nothing more before the Hello.
    link->output.clear();
    begin(link);
  };
  link->with_stream([&](auto& stream) {
    asio::async_write(stream, asio::buffer(link->output),
                      [link](ErrorCode /*error*/, std::size_t /*size*/) {});
    asio::async_read_until(stream, asio::dynamic_buffer(link->response, kMostResponseBytes),
                           "\r\n\r\n", on_response);
  });
}

std::optional<Hangup> Connection::receive(Link& link, std::string_view bytes) {
  if (!link.web_socket) return session_.received(bytes, Clock::now());
  const JsonSocket::Input input = link.web_socket->receive(bytes);
  if (auto hangup = session_.received(input.frames, Clock::now())) return hangup;
  if (input.fault != JsonSocket::Fault::kNone)
    return Hangup{"what answered does not speak the ttt protocol", true};
  if (input.has_peer_closed) return Hangup{"the connection was lost"};
  if (!link.web_socket->output().empty()) flush();
  return std::nullopt;
}

void Connection::begin(const LinkPtr& link) {
  link->has_begun = true;
  session_.connected(Clock::now());
  read(link);
}

void Connection::read(const LinkPtr& link) {
  link->with_stream([&](auto& stream) {
    stream.async_read_some(asio::buffer(link->input),
                           [this, link](ErrorCode error, std::size_t size) {
                             if (link == link_) on_read(link, error, size);
                           });
  });
}

void Connection::on_read(const LinkPtr& link, ErrorCode error, std::size_t size) {
  const bool was_welcomed = session_.is_welcomed();
  if (error) {
    const bool may_want_tls = !has_connected_ && !link->tls && !link->web_socket;
    return lose({may_want_tls ? "it closed the connection; if it uses TLS, add --tls"
                              : "the connection was lost"});
  }
  const std::optional<Hangup> hangup = receive(*link, {link->input.data(), size});
  if (!was_welcomed && session_.is_welcomed()) {
    has_connected_ = true;
    lost_at_.reset();
    observer_.on_connected();
  }
  if (hangup) {
    link->send_close();
    return lose(*hangup);
  }
  if (size == link->input.size()) link->input.resize(std::min(4 * size, kLargestBuffer));
  if (session_.next_tick() < timer_.expiry()) wake_at(session_.next_tick());
  read(link);
}

void Connection::flush() {
  if (!link_ || !link_->output.empty()) return;
  link_->output = session_.take_output(Clock::now());
  if (link_->web_socket) link_->output = through(*link_->web_socket, link_->output);
  if (link_->output.empty()) return;
  link_->with_stream([this](auto& stream) {
    asio::async_write(stream, asio::buffer(link_->output),
                      [this, link = link_](ErrorCode error, std::size_t /*size*/) {
                        // After a failure the reader ends the link, having first read any reason
                        // that was sent.
                        if (link != link_ || error) return;
                        link->output.clear();
                        flush();
                      });
  });
}

void Connection::wake_at(Clock::time_point time) {
  timer_.expires_at(time);
  timer_.async_wait([this](ErrorCode error) {
    if (!error && timer_.expiry() <= Clock::now()) on_wake();
  });
}

void Connection::on_wake() {
  if (!link_) return dial();
  if (link_->is_passing_on) return link_->socket.cancel();
  if (!link_->has_begun) return lose({"the server does not answer"});
  if (const auto hangup = session_.tick(Clock::now())) return lose(*hangup);
  wake_at(session_.next_tick());
}

// A server at its limit of connections is left alone, since asking again adds to its crowd.
bool Connection::should_dial_again_at_first(const Hangup& hangup) {
  if (hangup.is_final || hangup.code == v1::ERROR_CODE_UNSPECIFIED ||
      hangup.code == v1::ERROR_CODE_TOO_MANY_CONNECTIONS)
    return false;
  if (!lost_at_) lost_at_ = Clock::now();
  return Clock::now() + kPauseAtFirst - *lost_at_ < dialer_.patience_at_first;
}

void Connection::lose(Hangup hangup) {
  ErrorCode ignored;
  std::exchange(link_, nullptr)->socket.close(ignored);
  timer_.expires_at(Clock::time_point::max());
  session_.disconnected();
  const std::string where = to_string(server());
  ++server_;

  if (!has_connected_ && !dialer_.is_returning) {
    if (--untried_servers_ > 0) return dial();
    if (should_dial_again_at_first(hangup)) {
      untried_servers_ = dialer_.addresses.size();
      return wake_at(Clock::now() + kPauseAtFirst);
    }
    hangup.reason = fmt::format("cannot connect to {}: {}", where, hangup.reason);
    return observer_.on_failed(hangup);
  }
  if (hangup.is_final) return observer_.on_failed(hangup);

  const Clock::time_point now = Clock::now();
  if (!lost_at_) {
    lost_at_ = now;
    // Coming straight back with the same burst would only be refused again.
    if (hangup.code != v1::ERROR_CODE_TOO_MANY_FRAMES) backoff_.reset();
    observer_.on_reconnecting(hangup);
  }
  // A server that waits for its store is still there, and its matches wait with it.
  if (hangup.code != v1::ERROR_CODE_STORE_UNAVAILABLE && now - *lost_at_ >= dialer_.give_up_after) {
    hangup.reason = fmt::format("gave up reconnecting to {}: {}", where, hangup.reason);
    return observer_.on_failed(hangup);
  }
  wake_at(now +
          backoff_.next(std::chrono::duration_cast<std::chrono::milliseconds>(now - *lost_at_)));
}

}  // namespace ttt::client
