// A server that faces the public: a whole school at once, silent sockets, and a proxy in front.
#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

class Public : public Programs {
 protected:
  std::string get(const std::string& path, const std::string& header, std::uint8_t from = 1) const {
    return Socket(http_address, 0, from)
        .send_bytes("GET " + path + " HTTP/1.1\r\nHost: test\r\n" + header + "\r\n")
        .read_to_end();
  }
};

TEST_F(Public, AClassOf300OpensThePageTogetherAndPlaysOnTheDefaults) {
  if (lc2::raise_descriptor_limit() < 16'000) GTEST_SKIP() << "it needs 16,000 open files";
  start_server({"--exempt", "none", "--log-level", "error"});
  std::list<Socket> browsers;
  for (int count = 0; count < 300 * 6; ++count) browsers.emplace_back(http_address);
  for (const char* file : {"/", "/board.svg"}) {
    for (Socket& each : browsers)
      each.send_bytes(
          fmt::format("HEAD {} HTTP/1.1\r\nHost: test\r\nConnection: keep-alive\r\n\r\n", file));
    for (Socket& each : browsers)
      ASSERT_THAT(each.read_until("\r\n\r\n"),
                  AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("\r\nDate: ")));
  }
  output_of({"ttt-load", "--server", "http://" + http_address, "--matches", "150", "--hold", "0",
             "--require", "errors<1"});
  EXPECT_EQ(metric("ttt_matches_ended_total{reason=\"played\"}"), 150);
}

TEST_F(Public, SilentSocketsKeepNoHealthCheckOut) {
  for (const char* flag : {"--exempt=none", "--proxy-protocol"}) {
    Process limited({{"prlimit", "--nofile=200:200", bin + "/ttt-server", "--listen", address,
                      "--http", http_address, "--store", "none", "--threads", "2", flag}});
    const std::array ports{limited.await_out_line("listening tcp "),
                           limited.await_out_line("listening http ")};
    std::list<Socket> silent;
    for (std::size_t count = 0; count < 600; ++count)
      silent.emplace_back(ports[count % 2], 0, static_cast<std::uint8_t>(2 + count % 7));
    EXPECT_THAT(http_get(ports[1], "/healthz"), StartsWith("HTTP/1.1 200"));
    limited.signal(SIGTERM);
    limited.await_exit();
    EXPECT_THAT(limited.err, HasSubstr("stopping"));
  }
}

TEST_F(Public, BehindATrustedProxyEachVisitorHasItsOwnLimitsAndNoneIsLocal) {
  start_server({"--trusted-proxy", "127.0.0.1", "--max-connections-per-address", "1"});
  std::list<Socket> open;
  const auto connect = [&](const std::string& forwarded_for, std::uint8_t from = 1) {
    return open.emplace_back(http_address, 0, from)
        .send_bytes(web_socket_request(http_address, "X-Forwarded-For: " + forwarded_for + "\r\n"))
        .read_until("\r\n\r\n");
  };
  for (int count = 0; count < 5; ++count) {  // The limit, and its reserve.
    EXPECT_THAT(connect("192.0.2.1"), StartsWith("HTTP/1.1 101"));
    EXPECT_THAT(connect(fmt::format("192.0.2.{}", 100 + count), 2), StartsWith("HTTP/1.1 101"));
  }
  EXPECT_THAT(connect("192.0.2.2\r\nX-Forwarded-For: 192.0.2.1"),
              HasSubstr("--max-connections-per-address"));
  EXPECT_THAT(connect("192.0.2.200", 2), StartsWith("HTTP/1.1 503")) << "it made the header up";
  EXPECT_THAT(connect("192.0.2.2"), StartsWith("HTTP/1.1 101"));

  EXPECT_THAT(get("/metrics", "", 2), StartsWith("HTTP/1.1 200"));
  for (const char* header : {"X-Forwarded-For: 127.0.0.1\r\n", "x-real-ip: 192.0.2.1\r\n",
                             "Forwarded: for=192.0.2.1\r\n"}) {
    for (std::uint8_t from = 1; from <= 2; ++from)
      EXPECT_THAT(get("/metrics", header, from), StartsWith("HTTP/1.1 403"));
  }
}

}  // namespace
}  // namespace ttt::test
