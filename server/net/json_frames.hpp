// Between the protocol's two forms: length-prefixed Protobuf, and one JSON text a frame.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ttt::server {

// Room for the largest binary frame in base 64, with its field names.
inline constexpr std::size_t kMaxJsonFrameBytes = 4096;

// A framed ClientFrame, or nothing if the JSON is not one.
std::optional<std::string> frame_from_json(std::string_view json);

// `frames` starts with a whole framed ServerFrame. Returns its length.
std::size_t first_frame_to_json(std::string_view frames, std::string& json);

}  // namespace ttt::server
