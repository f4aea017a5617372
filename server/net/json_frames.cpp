#include "net/json_frames.hpp"

#include <boost/endian/conversion.hpp>

#include "ttt/framing.hpp"
#include "ttt/json.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::server {

std::optional<std::string> frame_from_json(std::string_view json) {
  v1::ClientFrame frame;
  if (!parse_json(json, frame)) return std::nullopt;
  std::string bytes;
  append_frame(bytes, frame);
  return bytes;
}

std::size_t first_frame_to_json(std::string_view frames, std::string& json) {
  constexpr std::size_t kPrefixBytes = 4;
  const std::size_t size =
      boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(frames.data()));
  v1::ServerFrame frame;
  parse_frame(frames.substr(kPrefixBytes, size), frame);
  json = to_json(frame);
  return kPrefixBytes + size;
}

}  // namespace ttt::server
