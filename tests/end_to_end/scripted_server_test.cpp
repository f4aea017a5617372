// `ttt` against a server that says what a test tells it to.
#include <poll.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "ttt/protobuf.hpp"
#include "ttt/web_socket.hpp"

namespace ttt::test {
namespace {

constexpr const char* kWelcome = "welcome { version: 1 heartbeat_ms: 60000 deadline_ms: 120000 }";

class ScriptedServer : public Programs {
 protected:
  ScriptedServer() { address = fmt::format("127.0.0.1:{}", acceptor_.local_endpoint().port()); }

  void accept() {
    await_input(acceptor_.native_handle());
    socket_ = acceptor_.accept();
  }

  void send(const std::string& bytes) { boost::asio::write(socket_, boost::asio::buffer(bytes)); }

  // `ttt` says one thing and then waits, so one read holds all of it. Empty once it has gone.
  std::string receive() {
    await_input(socket_.native_handle());
    std::string bytes(4096, '\0');
    boost::system::error_code ended;
    bytes.resize(socket_.read_some(boost::asio::buffer(bytes), ended));
    return bytes;
  }

  // Returns whether there was a request to answer.
  bool answer(const std::string& text) {
    v1::ServerFrame frame;
    EXPECT_EQ(parse_text(text, frame, UnknownFields::kRefuse), std::nullopt);
    std::string bytes;
    append_frame(bytes, frame);
    if (receive().empty()) return false;
    send(bytes);
    return true;
  }

  static std::string passing_trouble(const char* scope) {
    return fmt::format(
        "error {{ code: ERROR_CODE_STORE_UNAVAILABLE message: 'no store' scope: {} retry: true }}",
        scope);
  }

 private:
  static void await_input(int descriptor) {
    pollfd input{.fd = descriptor, .events = POLLIN};
    if (poll(&input, 1, 60'000) != 1) throw std::runtime_error("ttt said nothing");
  }

  boost::asio::io_context io_;
  boost::asio::ip::tcp::acceptor acceptor_{io_, {boost::asio::ip::address_v4::loopback(), 0}};
  boost::asio::ip::tcp::socket socket_{io_};
};

TEST_F(ScriptedServer, AOneShotCommandAsksAgainAfterAPassingTrouble) {
  Process& lister = pipe("", {"ttt", "list", "--finished"});
  accept();
  answer(passing_trouble("SCOPE_CONNECTION"));
  accept();
  answer(kWelcome);
  answer(passing_trouble("SCOPE_REQUEST"));
  answer("match_list { matches { match: 'abc' } }");
  EXPECT_EQ(lister.await_exit(), 0) << lister.err;
  EXPECT_THAT(lister.out, HasSubstr("abc"));
}

TEST_F(ScriptedServer, AOneShotCommandGivesUpOnATroubleThatDoesNotPass) {
  Process& lister = pipe("", {"ttt", "games", "--retry-for", "1"});
  accept();
  answer(kWelcome);
  int answers = 0;
  while (answers < 20 && answer(passing_trouble("SCOPE_REQUEST"))) ++answers;
  EXPECT_LT(answers, 20);
  EXPECT_EQ(lister.await_exit(), 1);
  EXPECT_EQ(lister.err, "ttt: no store\n");
}

TEST_F(ScriptedServer, ARedirectIsNamedAndNotFollowed) {
  for (const auto& [location, page] :
       {std::pair<std::string, std::string>{"https://127.0.0.1:1/ws", "https://127.0.0.1:1/;"},
        {"/ttt/ws", "http://" + address + "/ttt/;"}}) {
    Process& lister = pipe("", {"ttt", "games", "--server", "http://" + address});
    accept();
    receive();
    send("HTTP/1.1 308 Permanent Redirect\r\nlocation: " + location + "\r\n\r\n");
    EXPECT_EQ(lister.await_exit(), 1);
    EXPECT_THAT(lister.err, HasSubstr("it redirects to " + page));
  }
}

TEST_F(ScriptedServer, AWebSocketIsEndedWithAClose) {
  using namespace web_socket;
  pipe("", {"ttt", "games", "--server", "http://" + address});
  accept();
  const std::string request = receive();
  send("HTTP/1.1 101 Switching Protocols\r\nSec-WebSocket-Accept: " +
       accept_for(request.substr(request.find("Key: ") + 5, 24)) + "\r\n\r\n");
  for (const char* json : {R"({"welcome": {"heartbeat_ms": 60000}})", R"({"game_list": {}})"}) {
    receive();
    std::string bytes;
    append_message(bytes, Sender::kServer, Opcode::kText, json);
    send(bytes);
  }
  Reader reader(Sender::kClient, 100);
  reader.feed(receive());
  const Message last = reader.next().value();
  EXPECT_EQ(last.opcode, Opcode::kClose);
  EXPECT_EQ(last.payload, "\x03\xE8");
}

}  // namespace
}  // namespace ttt::test
