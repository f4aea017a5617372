// Frames written as text, and what a client has made of those it received.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ttt/framing.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::test {

inline constexpr std::string_view kHello = "hello { version: 1 }";

// The bytes of a ClientFrame given in Protobuf text format.
std::string frame(std::string_view text);

// The reverse, on one line. Newer releases of Protobuf scramble DebugString on purpose.
std::string text_of(const google::protobuf::Message& message);

// The fields of a request for a seat, with a token made from the name.
std::string as(std::string_view name);

// What classic has printed after these keys.
std::string classic_display(std::string_view keys);

struct View {
  v1::Opened opened;
  v1::State state;
  std::string display;
  int updates = 0;
};

class Inbox {
 public:
  // Throws if a frame is malformed, or if the display skips or repeats a byte.
  void receive(std::string_view bytes);

  const View& view(std::uint32_t channel = 1) { return views_[channel]; }
  const v1::Player& player(v1::Seat seat);

  // The codes of the errors since the last call.
  std::vector<v1::ErrorCode> take_errors();

  std::vector<v1::ServerFrame> frames;
  v1::Error last_error;

 private:
  FrameReader reader_{kMaxServerFrameBytes};
  std::map<std::uint32_t, View> views_;
  std::vector<v1::ErrorCode> errors_;
};

}  // namespace ttt::test
