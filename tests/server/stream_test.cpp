#include "net/stream.hpp"

#include <gtest/gtest.h>

#include "net/tls.hpp"
#include "support/process.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::server {
namespace {

// Sends all of its text, and keeps all that it reads.
class Talker final : public StreamUser {
 public:
  Talker(Socket socket, TlsContext tls, std::string text)
      : stream(std::move(socket), std::move(tls)), unsent(std::move(text)) {}

  void on_handshake(const ErrorCode& error) override {
    ASSERT_FALSE(error) << error.message();
    stream.read(asio::buffer(buffer_), *this);
    stream.write(unsent, *this);
  }

  void on_read(const ErrorCode& error, std::size_t size) override {
    heard.append(buffer_.data(), size);
    has_ended = error.failed();
    if (!has_ended) stream.read(asio::buffer(buffer_), *this);
  }

  void on_written(const ErrorCode& error, std::size_t size) override {
    ASSERT_FALSE(error) << error.message();
    if (!unsent.erase(0, size).empty()) stream.write(unsent, *this);
  }

  Stream stream;
  std::string unsent;
  std::string heard;
  bool has_ended = false;

 private:
  std::array<char, 1000> buffer_{};  // Smaller than a TLS record.
};

class Streams : public testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t kSize = 400'000;

  Streams() {
    Acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
    Socket dialled(io);
    dialled.connect(acceptor.local_endpoint());
    Socket accepted = acceptor.accept(io.get_executor());
    for (Socket* each : {&dialled, &accepted}) each->set_option(Socket::send_buffer_size(32 << 10));
    const bool has_tls = GetParam();
    server = std::make_shared<Talker>(std::move(accepted), has_tls ? issue() : nullptr, text(0));
    client = std::make_shared<Talker>(std::move(dialled),
                                      has_tls ? make_node_tls_context() : nullptr, text(7));
    server->stream.handshake(Stream::Role::kAccepted, *server);
    client->stream.handshake(Stream::Role::kDialled, *client);
  }

  static TlsContext issue() {
    const test::TemporaryDirectory directory;
    test::Process openssl(
        {{"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test", "-keyout",
          directory.path("key"), "-out", directory.path("certificate")}});
    EXPECT_EQ(openssl.await_exit(), 0) << openssl.err;
    return load_tls_context(directory.path("certificate"), directory.path("key"));
  }

  static std::string text(int number) {
    std::string numbers;
    while (numbers.size() < kSize) numbers += std::to_string(number++);
    return numbers.substr(0, kSize);
  }

  void run_until(const auto& is_done) {
    while (!is_done()) ASSERT_EQ(io.run_one_for(std::chrono::seconds(30)), 1);
  }

  asio::io_context io;
  std::shared_ptr<Talker> server;
  std::shared_ptr<Talker> client;
};

INSTANTIATE_TEST_SUITE_P(Each, Streams, testing::Bool(),
                         [](const auto& each) { return each.param ? "Tls" : "Plain"; });

TEST_P(Streams, CarryMoreThanTheirSocketsHoldBothWaysAtOnceAndThenEnd) {
  run_until([&] { return server->heard.size() == kSize && client->heard.size() == kSize; });
  EXPECT_TRUE(server->heard == text(7));
  EXPECT_TRUE(client->heard == text(0));
  EXPECT_EQ(server->stream.binding(), client->stream.binding());
  EXPECT_EQ(server->stream.binding().empty(), !GetParam());

  client->stream.socket().close();
  run_until([&] { return server->has_ended && client->has_ended; });
}

}  // namespace
}  // namespace ttt::server
