// A client that sends every kind of request in the schema, with fields filled in by reflection. So
// a new kind is simulated without anyone adding it. The matches that it makes are private.
#pragma once

#include "simulation/servers.hpp"

namespace ttt::simulation {

class Asker {
 public:
  Asker(Dice& dice, Servers& servers, const Rumours& rumours, Counts& counts)
      : dice_(dice), servers_(servers), rumours_(rumours), counts_(counts) {}

  void act();
  void hang_up_on(const Node& node);
  void require_answers() const;

 private:
  void ask();
  void fill(google::protobuf::Message& request);
  std::string text_for(std::string_view field);
  void send(v1::ClientFrame& frame);
  void read();
  void excuse_channel(std::uint32_t channel);

  struct Question {
    std::uint32_t channel;
    bool must_be_answered = true;  // Its channel has not closed since.
  };

  Dice& dice_;
  Servers& servers_;
  const Rumours& rumours_;
  Counts& counts_;
  Node* node_ = nullptr;
  std::optional<server::FakeSocket> socket_;
  FrameReader reader_{kMaxServerFrameBytes};
  std::uint32_t last_request_ = 0;
  std::map<std::uint32_t, Question> unanswered_;
  std::set<std::uint32_t> answered_;
};

}  // namespace ttt::simulation
