#include "support/cable.hpp"

#include <array>
#include <thread>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

namespace ttt::test {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using SocketPtr = std::shared_ptr<tcp::socket>;

void carry(const SocketPtr& from, const SocketPtr& to) {
  from->async_wait(tcp::socket::wait_read, [from, to](error_code error) {
    std::array<char, 16384> bytes{};
    const std::size_t size = error ? 0 : from->read_some(asio::buffer(bytes), error);
    if (!error) asio::write(*to, asio::buffer(bytes, size), error);
    error ? void(to->shutdown(tcp::socket::shutdown_both, error)) : carry(from, to);
  });
}

}  // namespace

struct Cable::Parts {
  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket accepted) {
      const auto near = std::make_shared<tcp::socket>(std::move(accepted));
      const auto far = std::make_shared<tcp::socket>(io);
      if (!error) far->connect({asio::ip::address_v4::loopback(), to_port}, error);
      for (const SocketPtr& each : {near, far}) {
        if (!error) each->set_option(tcp::no_delay(true), error);
      }
      if (!error) {
        carry(near, far);
        carry(far, near);
      }
      accept();
    });
  }

  std::uint16_t to_port = 0;
  asio::io_context io;
  tcp::acceptor acceptor{io, {asio::ip::address_v4::loopback(), 0}};
  std::jthread thread;
};

Cable::Cable(std::uint16_t to_port) : parts_(std::make_unique<Parts>()) {
  parts_->to_port = to_port;
  parts_->accept();
  mend();
}

Cable::~Cable() {
  cut();
}

std::uint16_t Cable::port() const {
  return parts_->acceptor.local_endpoint().port();
}

void Cable::cut() {
  parts_->io.stop();
  parts_->thread = {};
}

void Cable::mend() {
  parts_->io.restart();
  parts_->thread = std::jthread([this] { parts_->io.run(); });
}

}  // namespace ttt::test
