// The HTTP port and the WebSocket, with what no browser would send. tests/browser has the page.
#include <nlohmann/json.hpp>

#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

constexpr std::string_view kHelloJson = R"({"hello": {"version": 1}})";

// A client's frame, with a mask of zeros.
std::string message(std::string_view text, char opcode = 1) {
  std::string bytes{static_cast<char>(0x80 | opcode), '\xFE', static_cast<char>(text.size() >> 8),
                    static_cast<char>(text.size())};
  if (text.size() < 126) bytes = {bytes.front(), static_cast<char>(0x80 | text.size())};
  return bytes + std::string(4, '\0') + std::string(text);
}

class Web : public Programs {
 protected:
  std::string upgrade(const std::string& origin, const std::string& host = "") const {
    return web_socket_request(host.empty() ? http_address : host,
                              origin.empty() ? "" : "Origin: " + origin + "\r\n");
  }

  std::string status_for(const std::string& origin, const std::string& host = "") const {
    return Socket(http_address).send_bytes(upgrade(origin, host)).read_until("\r\n").substr(9, 3);
  }

  std::string response_to(const std::string& head) const {
    return Socket(http_address).send_bytes(head + "\r\n\r\n").read_to_end();
  }

  // What the server says to these messages, up to `last`.
  std::string answer_to(const std::string& messages, std::string_view last) const {
    Socket socket(http_address);
    socket.send_bytes(upgrade("")).read_until("\r\n\r\n");
    return socket.send_bytes(messages).read_until(last);
  }
};

TEST_F(Web, ThePageIsServedUnderAStrictPolicy) {
  start_server();
  EXPECT_THAT(
      http_get(http_address, "/?from=chat"),
      AllOf(HasSubstr("text/html"), HasSubstr("default-src 'none'"), Not(HasSubstr("unsafe"))));
  EXPECT_THAT(http_get(http_address, "/main.js"), HasSubstr("text/javascript"));
  EXPECT_THAT(http_get(http_address, "/../CMakeLists.txt"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(http_get(http_address, "/ws"), StartsWith("HTTP/1.1 426"));
  EXPECT_THAT(Socket(http_address).send_bytes("GET /" + std::string(9000, 'a')).read_until("\r\n"),
              StartsWith("HTTP/1.1 431"));
}

TEST_F(Web, AFileIsSentCompressedAndOnlyIfItHasChanged) {
  start_server();
  const std::string get = "GET /main.js HTTP/1.1\r\nHost: test\r\n";
  const auto body_of = [](const std::string& all) { return all.substr(all.find("\r\n\r\n") + 4); };
  const auto tag_of = [](const std::string& all) {
    const std::size_t at = all.find("ETag: ") + 6;
    return all.substr(at, all.find('\r', at) - at);
  };
  const std::string plain = response_to(get + "Accept-Encoding: br, gzip;q=0");
  const std::string packed = response_to(get + "Accept-Encoding: br, GZIP;q=0.5");
  EXPECT_EQ(body_of(plain), lc2::read_file(TTT_SOURCE_DIR "/client/web/main.js"));
  EXPECT_THAT(packed, AllOf(HasSubstr("Content-Encoding: gzip"), HasSubstr("Vary: Accept-Encoding"),
                            HasSubstr("Cache-Control: no-cache")));
  EXPECT_EQ(run({"gzip", "-dc", directory.write("main.js.gz", body_of(packed))}), body_of(plain));
  EXPECT_NE(tag_of(packed), tag_of(plain));

  for (const std::string& held : {tag_of(plain), "\"old\", W/" + tag_of(plain), std::string("*")}) {
    EXPECT_THAT(response_to(fmt::format("{}If-None-Match: {}", get, held)),
                AllOf(StartsWith("HTTP/1.1 304"), HasSubstr(tag_of(plain)), EndsWith("\r\n\r\n")));
  }
  const std::string other = tag_of(http_get(http_address, "/"));
  EXPECT_THAT(response_to(get + "If-None-Match: " + other), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(response_to(get + "If-Match: " + other), StartsWith("HTTP/1.1 412"));
  EXPECT_THAT(http_get(http_address, "/metrics"), HasSubstr("Cache-Control: no-store"));
}

TEST_F(Web, RequestsAreReadAsTheStandardsSay) {
  start_server();
  for (const auto& [head, status] :
       {std::pair{"GET / HTTP/1.1", "400"},
        {"GET / HTTP/1.0", "200"},
        {"GET / HTTP/1.1\r\nHost: a\r\nHost: b", "400"},
        {"GET / HTTP/1.1\r\nHost: a b", "400"},
        {"GET HTTP://a.example/main.js?v=1 HTTP/1.1\r\nHost: a", "200"},
        {"GET http://a.example HTTP/1.1\r\nHost: a", "200"},
        {"GET http:///main.js HTTP/1.1\r\nHost: a", "400"},
        {"\r\nGET / HTTP/1.1\r\nHost: a", "200"},
        {"GET / HTTP/1.1\r\nHost: a\r\nConnection: keep-alive, close", "200"},
        {"GET / HTTP/1.1\r\nHost: a\r\nConnection: keep-alive\r\nConnection: close", "200"},
        {"POST / HTTP/1.1\r\nHost: a", "405"},
        {"BREW / HTTP/1.1\r\nHost: a", "501"}}) {
    EXPECT_THAT(response_to(head), AllOf(StartsWith(std::string("HTTP/1.1 ") + status),
                                         HasSubstr("Connection: close")))
        << head;
  }
  EXPECT_THAT(response_to("GET http://a.example/ HTTP/1.1\r\nHost: b"),
              HasSubstr("ws://a.example"));
  EXPECT_THAT(Socket(http_address)
                  .send_bytes(web_socket_request("test", "Connection: keep-alive\r\n"))
                  .read_until("\r\n"),
              StartsWith("HTTP/1.1 101"));
  EXPECT_THAT(Socket(http_address)
                  .send_bytes("HEAD / HTTP/1.1\r\nHost: a\r\nConnection: keep-alive\r\n\r\n")
                  .read_until("\r\n\r\n"),
              HasSubstr("Keep-Alive: timeout=75"));
}

TEST_F(Web, OnlyOurOwnPageMayOpenTheSocket) {
  start_server({"--public-url", "https://Play.example.org:443/ttt"});
  EXPECT_EQ(status_for(""), "101");
  EXPECT_EQ(status_for("http://" + http_address), "101");
  EXPECT_EQ(status_for("http://localhost:9", "localhost:9"), "101");
  EXPECT_EQ(status_for("https://play.example.org"), "101");
  EXPECT_EQ(status_for("https://play.example.org.example.com"), "403");
  EXPECT_EQ(status_for("http://127.0.0.1:9"), "403");
  EXPECT_EQ(status_for("null"), "403");
  EXPECT_EQ(status_for("http://example.com", "example.com"), "403") << "a name pointed at loopback";
}

TEST_F(Web, InviteLinksCarryThePublicUrl) {
  start_server({"--public-url", "https://play.example.org/ttt"});
  Process& host = start({"ttt", "host"});
  EXPECT_EQ(host.await_err_line("link: "),
            "https://play.example.org/ttt/#/join/" + host.await_err_line("invite: "));
  expect_failure({"ttt-server", "--public-url", "play.example.org"}, "must be a URL", 2);
}

TEST_F(Web, APageOnLoopbackIsNotOfferedToAnotherMachine) {
  start_server();
  Process& host = start({"ttt", "host", "--share-as", "192.0.2.1", "--share-note", "the end"});
  host.await_err_line("the end");
  EXPECT_THAT(host.err, Not(HasSubstr("http://")));
}

TEST_F(Web, TheTerminalClientPlaysThroughThePagesAddress) {
  start_server();
  play_a_game({"--server", "http://" + http_address, "--name", "Jos\u00E9 \"<b>\""});
  EXPECT_THAT(output_of({"ttt", "list", "--server", "WS://" + http_address + "/ws"}),
              HasSubstr("Jos\u00E9 \"<b>\""));
  expect_failure({"ttt", "list", "--server", "http://" + http_address + "/other"}, "404 Not Found");
  expect_failure({"ttt", "list", "--server", "http://" + address}, "did not answer in HTTP");
  expect_failure({"ttt", "list", "--server", "https://localhost:1,localhost:1"}, "all must be", 2);
}

TEST_F(Web, TheHostsLinkWorksInEveryCommandWithNoOtherOption) {
  start_server();
  Process& host = pipe("1 2 7", {"ttt", "host"});
  const std::string link = host.await_err_line("link: ");
  const std::string real = std::exchange(address, "127.0.0.1:1");
  Process& spectator = pipe("", {"ttt", "watch", link});
  spectator.await_err_line("match: ");
  EXPECT_EQ(pipe("4 5 6", {"ttt", "join", "<" + link + ">."}).await_err_line("result: "),
            "O (played)");
  EXPECT_EQ(spectator.await_exit(), 0);
  EXPECT_EQ(output_of({"ttt", "replay", link}), classic_display("142576"));
  EXPECT_EQ(output_of({"ttt", "replay",
                       "http://" + http_address + "/#/match/" + host.await_err_line("match: ")}),
            spectator.out);

  address = real;
  const std::string code = pipe("q", {"ttt", "host"}).await_err_line("invite: ");
  EXPECT_EQ(pipe("", {"ttt", "join", code.substr(0, 2) + '-' + code[2], code.substr(3) + '.'})
                .await_err_line("result: "),
            "O (quit)");
  EXPECT_THAT(output_of({"ttt", "list"}), HasSubstr("O won (X quit)"));
}

TEST_F(Web, AValueOfTheWrongTypeIsNamed) {
  start_server();
  EXPECT_THAT(
      answer_to(
          message(R"({"channel": 1, "host": {"name": "a", "clock": {"initial_ms": "soon"}}})"),
          "SCOPE_"),
      HasSubstr("host.clock.initial_ms has"));
  EXPECT_THAT(http_get(http_address, "/"), HasSubstr("connect-src 'self' ws://test wss://test;"));
}

TEST_F(Web, ALoadThatFillsTheServerIsToldWhichLimitToRaise) {
  start_server({"--max-connections", "2"});
  Process& load = start({"ttt-load", "--server", "http://" + http_address, "--matches", "20"});
  EXPECT_EQ(load.await_exit(), 1);
  EXPECT_THAT(load.err, HasSubstr("raise its --max-connections"));
}

TEST_F(Web, PingsAndClosesAreAnsweredInKind) {
  start_server();
  EXPECT_EQ(answer_to(message("hi", 9) + message("", 8), "\x03\xE8"), "\x8A\x02hi\x88\x02\x03\xE8");
  await_true([&] { return metric("ttt_connections") == 0; });
}

TEST_F(Web, BadMessagesAreRefusedAndTheLimitsHold) {
  start_server({"--exempt", "none", "--max-frames-per-second", "20"});
  const std::string hello = message(kHelloJson);
  for (const std::string& bad : {std::string("{"), std::string("[]"), std::string(R"({"key": 5})"),
                                 std::string(4000, '[')}) {
    EXPECT_THAT(answer_to(hello + message(bad), "SCOPE_"), HasSubstr("MALFORMED_FRAME")) << bad;
  }
  const std::string long_name = nlohmann::json{{"play", {{"name", std::string(2000, 'a')}}}}.dump();
  EXPECT_THAT(answer_to(message(long_name), "SCOPE_"), HasSubstr("FRAME_TOO_LARGE"));
  EXPECT_THAT(answer_to(message(std::string(5000, ' ')), "\x03\xF1"), StartsWith("\x88"))
      << "closed with 1009, too big";
  EXPECT_THAT(answer_to(hello + message(R"({"later": {}})"), "SCOPE_"), HasSubstr("BAD_REQUEST"));

  std::string flood;
  for (int count = 0; count < 50; ++count) flood += hello;
  EXPECT_THAT(answer_to(flood, "SCOPE_"), HasSubstr("TOO_MANY_FRAMES"));
  await_true([&] { return metric("ttt_connections") == 0; });
}

}  // namespace
}  // namespace ttt::test
