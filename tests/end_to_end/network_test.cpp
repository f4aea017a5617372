#include <sys/resource.h>
#include <sys/socket.h>

#include <filesystem>
#include <thread>

#include <fmt/format.h>

#include "end_to_end/fixture.hpp"

namespace ttt::test {
namespace {

class Network : public Programs {
 protected:
  std::ptrdiff_t open_descriptors() const {
    return std::distance(
        std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", server->pid())), {});
  }

  std::string port() const { return address.substr(address.rfind(':')); }
};

// The kernel announces both at once, so a server that stopped at a short read would miss the close.
TEST_F(Network, ACloseThatArrivesWithAFrameIsNoticedAtOnce) {
  start_server();
  Socket socket(address);
  socket.send(kHello).next_frame();
  server->signal(SIGSTOP);
  server->await_stop();
  socket.send("channel: 1 leave {}");
  shutdown(socket.descriptor(), SHUT_WR);
  server->signal(SIGCONT);
  EXPECT_EQ(socket.read_to_end(), "") << "it was closed only for its silence";
}

TEST_F(Network, HostNamesWorkAndTheFirstServerThatAnswersIsUsed) {
  start_server();
  const std::string gone = std::exchange(address, "127.0.0.1:0");
  stop_server(SIGTERM);
  start_server();
  play_a_game({"--server", gone + ",localhost" + port()});
}

TEST_F(Network, Ipv6Works) {
  if (!std::filesystem::exists("/proc/net/if_inet6")) GTEST_SKIP() << "this machine has no IPv6";
  address = "[::1]:0";
  start_server();
  EXPECT_THAT(address, StartsWith("[::1]:"));
  play_a_game();
}

TEST_F(Network, AnotherProtocolOrSilenceGetsAReasonAndEveryDescriptorComesBack) {
  start_server({"--handshake-time", "2s"});
  play_a_game();
  await_true([&] { return metric("ttt_connections") == 0; });
  const std::ptrdiff_t before = open_descriptors();
  Socket silent(address);
  Socket http(address);
  EXPECT_THAT(http.send_bytes("GET / HTTP/1.1\r\n" + std::string(5000, 'a')).read_to_end(),
              HasSubstr("this port speaks ttt.v1"));
  play_a_game();
  EXPECT_EQ(silent.next_frame().error().code(), v1::ERROR_CODE_TIMED_OUT);
  await_true([&] { return open_descriptors() <= before; });  // Though neither has closed its end.
}

TEST_F(Network, WithATinyBufferEveryFrameArrivesWholeAndInOrder) {
  constexpr std::uint32_t kChannels = 6000;  // Together, more than the kernel will buffer.
  start_server({"--max-queued-bytes", "4096"});
  const std::string match = play_a_game();
  Socket slow(address, 2048);
  std::string requests = frame(kHello);
  for (std::uint32_t channel = 1; channel <= kChannels; ++channel) {
    requests += frame(fmt::format("channel: {} watch {{ match: '{}' }}", channel, match));
  }
  const std::jthread writer([&] { slow.send_bytes(requests); });
  play_a_game();
  const std::string expected = classic_display("142576");
  for (std::uint32_t channel = 1; channel <= kChannels; ++channel) {
    slow.await([&] { return slow.inbox.view(channel).display.size() >= expected.size(); });
    ASSERT_EQ(slow.inbox.view(channel).display, expected);
  }
}

TEST_F(Network, OutOfDescriptorsItBacksOffAndRecovers) {
  start_server();
  play_a_game();
  rlimit usual{};
  prlimit(server->pid(), RLIMIT_NOFILE, nullptr, &usual);
  const rlimit none{.rlim_cur = 1, .rlim_max = usual.rlim_max};
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_NOFILE, &none, nullptr), 0);
  Socket waiting(address);
  waiting.send(kHello);
  server->await_err_line("cannot accept connections");
  prlimit(server->pid(), RLIMIT_NOFILE, &usual, nullptr);
  EXPECT_TRUE(waiting.next_frame().has_welcome());
}

TEST_F(Network, AtTheLimitOfConnectionsOnlyAPlayerComingBackGetsIn) {
  start_server({"--max-connections", "2"});
  Process& host = pipe("1", {"ttt", "host"});
  Process& guest = pipe("456", {"ttt", "join", host.await_err_line("invite: ")});
  EXPECT_EQ(host.await_exit(), 3);
  await_true([&] { return metric("ttt_connections") == 1; });
  Socket occupier(address);
  occupier.send(kHello).next_frame();

  expect_failure({"ttt", "list"}, "limit of connections");
  EXPECT_EQ(metric(R"(ttt_refusals_total{cause="too_many_connections"})"), 1);
  pipe("27", {"ttt", "resume", "--seat", "X"});
  EXPECT_EQ(guest.await_err_line("result: "), "O (played)");
}

TEST_F(Network, BehindAProxyLimitsAndMetricsGoByTheRealAddress) {
  start_server({"--proxy-protocol", "--max-connections-per-address", "1"});
  const auto from = [](const char* source) {
    return fmt::format("PROXY TCP6 {} ::1 1 2\r\n", source);
  };
  Socket first(address);
  EXPECT_TRUE(first.send_bytes(from("2001:db8::1") + frame(kHello)).next_frame().has_welcome());
  EXPECT_EQ(
      Socket(address).send_bytes(from("2001:db8::2") + frame(kHello)).next_frame().error().code(),
      v1::ERROR_CODE_TOO_MANY_CONNECTIONS_FROM_ADDRESS);
  EXPECT_TRUE(
      Socket(address).send_bytes(from("2001:db8:1::1") + frame(kHello)).next_frame().has_welcome());
  EXPECT_EQ(Socket(address).send(kHello).read_to_end(), "");
  EXPECT_THAT(http_get(http_address, "/metrics", from("2001:db8::1")), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(http_get(http_address, "/metrics"), StartsWith("HTTP/1.1 200"));
}

class Tls : public Network {
 protected:
  // Overwrites the server's certificate and key, and returns a copy of the certificate to trust.
  std::string issue(const std::string& name, const std::string& hosts) {
    Process openssl({{"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                      "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=" + name, "-addext",
                      "subjectAltName=" + hosts, "-keyout", key, "-out", certificate}});
    EXPECT_EQ(openssl.await_exit(), 0) << openssl.err;
    std::filesystem::copy_file(certificate, directory.path(name));
    return directory.path(name);
  }

  std::string certificate = directory.path("cert.pem");
  std::string key = directory.path("key.pem");
};

TEST_F(Tls, ChecksTheCertificateAndHostNameAndReloadsOnSighup) {
  const std::string first = issue("first", "DNS:localhost");
  start_server({"--tls-cert", certificate, "--tls-key", key});
  const std::string by_name = "localhost" + port();
  play_a_game({"--server", by_name, "--tls", "--ca", first});
  expect_failure({"ttt", "list", "--server", by_name, "--tls"}, "self-signed");
  expect_failure({"ttt", "list", "--tls", "--ca", first}, "mismatch");
  expect_failure({"ttt", "list"}, "add --tls");

  Process& host = pipe("q", {"ttt", "host", "--server", by_name, "--ca", first});
  const std::string invite = host.await_err_line("invite: ");
  directory.write("cert.pem", "not a certificate");
  server->signal(SIGHUP);
  server->await_err_line("keeping the old certificate");
  output_of({"ttt", "list", "--server", by_name, "--ca", first});

  const std::string second = issue("second", "IP:127.0.0.1");
  server->signal(SIGHUP);
  server->await_err_line("reloaded the certificate");
  expect_failure({"ttt", "list", "--server", by_name, "--ca", second}, "mismatch");
  output_of({"ttt", "join", invite, "--ca", second});
  EXPECT_EQ(host.await_err_line("result: "), "O (quit)");
}

}  // namespace
}  // namespace ttt::test
