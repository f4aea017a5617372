// The framing that both ends use: a 4-byte big-endian length, then one Protobuf message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <google/protobuf/message_lite.h>

namespace ttt {

inline constexpr std::uint32_t kProtocolVersion = 1;
inline constexpr std::uint32_t kProtocolRevision = 1;  // See Welcome.revision.
inline constexpr std::size_t kMaxClientFrameBytes = 1024;
inline constexpr std::size_t kMaxServerFrameBytes = 65536;

void append_frame(std::string& out, const google::protobuf::MessageLite& frame);

// `body` is a frame serialised with no channel, so that one serialisation serves many viewers.
void append_frame(std::string& out, std::uint32_t channel, std::string_view body);

// The reverse: a serialised frame as its channel and the rest.
std::pair<std::uint32_t, std::string_view> split_channel(std::string_view frame);

// Gathers frames from bytes however they were split. It holds no memory between frames.
class FrameReader {
 public:
  explicit FrameReader(std::size_t max_frame_bytes)
      : max_frame_bytes_(static_cast<std::uint32_t>(max_frame_bytes)) {}

  void feed(std::string_view bytes);

  // The next whole frame, valid until the next call of either function.
  std::optional<std::string_view> next();
  // Undoes the `next` that has just given this frame.
  void put_back(std::string_view frame);

  // The next frame is over the limit, so no more will come. Known from its length alone.
  bool is_overlong() const;

 private:
  std::optional<std::uint32_t> next_length() const;
  void drop_consumed();

  std::string buffer_;
  std::uint32_t consumed_ = 0;
  std::uint32_t max_frame_bytes_;
};

// Returns false if the frame is malformed.
inline bool parse_frame(std::string_view bytes, google::protobuf::MessageLite& frame) {
  return frame.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace ttt
