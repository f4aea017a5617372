// A fixture of a FakeServer and clients that speak raw frames to it.
#pragma once

#include <list>
#include <optional>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/fake_server.hpp"
#include "support/frames.hpp"

namespace ttt::server {

using namespace std::chrono_literals;
using test::as;
using test::classic_display;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Rig : public testing::Test {
 protected:
  struct Client : test::Inbox {
    explicit Client(Rig& owner) : rig(owner) {}

    // `post` leaves the frame with the gateway; `send` also lets the server finish with it.
    void post(std::string_view text) { socket->receive(test::frame(text)); }
    Client& send(std::string_view text);
    Client& ask(std::string_view body) { return send(fmt::format("channel: 1 {}", body)); }
    void press(char key, std::optional<std::uint32_t> number = std::nullopt);
    void hang_up();

    const std::string& match() { return view().opened.match(); }
    std::string result();  // As "X (played)", or empty.
    bool is_closed() const { return !socket || socket->endpoint().is_closing(); }

    Rig& rig;
    std::optional<FakeSocket> socket;
    bool is_reading = true;
    bool sends_pings = true;
  };

  // The format rises at the next restart.
  void start_in_format(Format format);

  // Each starts the server if need be, so a test can first change its settings.
  Client& connect_silently(Peer peer = {.is_exempt = true},
                           std::optional<v1::ErrorCode> over_limit = std::nullopt);
  Client& connect(Peer peer = {.is_exempt = true}) {
    return connect_silently(peer).send(test::kHello);
  }
  Client& host(std::string_view name, std::string_view more = "");
  Client& join(Client& hosting, std::string_view name);
  Client& watch(const std::string& match);
  Client& resume(std::string_view name, const std::string& match, std::size_t offset = 0);

  // A match between "ann" and "bob". `play` gives each key to whoever has the turn.
  std::pair<Client&, Client&> start_match(std::string_view more = "");
  static void play(Client& x, Client& o, std::string_view keys);

  void add_game(const std::string& name, const std::string& statements,
                std::optional<std::string_view> manifest = std::nullopt);
  void settle();
  void finish_slices();
  void pass(Duration time);
  void crash(Duration downtime = {});

  // The field by which that person is remembered.
  static std::string me(std::string_view person) { return fmt::format("me: '{:-<16}'", person); }
  // The answer to a request that needs no channel.
  v1::ServerFrame answer_to(const std::string& request, Peer peer = {.is_exempt = true}) {
    return connect(peer).send(request).frames.back();
  }
  void rule(const Item& ruling) {
    server.shard(kLobbyShard).write_shared({ruling}, [](bool /*is_stored*/) {});
    settle();
  }

  FakeServer server;
  Limits& limits = server.settings.limits;

 private:
  std::list<Client> clients_;
  bool has_started_ = false;
};

}  // namespace ttt::server
