// Messages in Protobuf's JSON form, as the WebSocket and `--json` give them.
#pragma once

#include <string>
#include <string_view>

#include <google/protobuf/message.h>

namespace ttt {

// With the schema's own field names, and with the fields that are zero or empty too.
std::string to_json(const google::protobuf::Message& message);

// Returns false if it is malformed. Unknown fields are ignored, as they are in binary frames.
bool parse_json(std::string_view text, google::protobuf::Message& message);

// What is wrong with text that `parse_json` refuses, with the field's name if it is about one.
std::string explain_json(std::string_view text, google::protobuf::Message& message);

}  // namespace ttt
