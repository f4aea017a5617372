// One address doing its worst within the default limits, with one kind of request.
#pragma once

#include <list>
#include <thread>

#include "support/socket.hpp"
#include "ttt/json_socket.hpp"

namespace ttt::bench {

class Flood {
 public:
  struct Plan {
    const google::protobuf::FieldDescriptor* kind;  // Of ClientFrame's body.
    std::string address;
    bool is_web_socket;
    std::string long_match;  // For the requests that need one, and its last step.
    std::uint32_t last_step;
    std::string large_event;
  };

  // Of a person with many matches, who is also the organiser of that event.
  static constexpr const char* kSecret = "the-flooders-secret";

  // Returns once it is under way.
  explicit Flood(Plan plan);

 private:
  struct Client {
    Client(const std::string& address, bool is_web_socket);

    test::Socket socket;
    std::optional<JsonSocket> web_socket;
    FrameReader reader{kMaxServerFrameBytes};
    std::string unsent;
    std::uint32_t next_key = 1;
    std::uint32_t last_channel = 1;
  };

  void fill(google::protobuf::Message& request, const Client& client);
  std::string requests_of(Client& client);
  static void send(Client& client, std::string_view frames);
  void read(Client& client) const;
  void run(const std::stop_token& stop);

  Plan plan_;
  bool is_playing_;  // So it must read what it is sent.
  std::list<Client> clients_;
  std::jthread thread_;
};

}  // namespace ttt::bench
