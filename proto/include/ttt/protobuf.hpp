// What differs between Protobuf's releases, behind one face. JSON is in json.hpp.
#pragma once

#include <optional>
#include <string>

#include <google/protobuf/message.h>

namespace ttt {

enum class UnknownFields { kRefuse, kSkip };

// Reads Protobuf's text format. Returns the first error, if any, as `LINE:COLUMN: what`.
std::optional<std::string> parse_text(const std::string& text, google::protobuf::Message& message,
                                      UnknownFields unknown);

// Otherwise any peer could fill stderr, by sending bad UTF-8.
void silence_protobuf();

}  // namespace ttt
