// Straight between a frame's two forms, binary and JSON, by tables made from the schema. Protobuf's
// own conversion, in json.hpp, costs more than all the rest of a move. It stays the authority:
// tests hold these to its results, and it is given any text that is not plain.
#pragma once

#include <string>
#include <string_view>

#include <google/protobuf/message.h>

namespace ttt {

class JsonFrames {
 public:
  static const JsonFrames& of_clients();
  static const JsonFrames& of_servers();
  // For any kind of message. Throws std::logic_error if it has a map, a float or a zigzag number.
  explicit JsonFrames(const google::protobuf::Message& kind);

  // `binary` has its fields in the order of their numbers, as Protobuf writes them.
  void append_json(std::string& out, std::string_view binary) const;

  // Returns false, having appended nothing, if it is not such a frame.
  bool append_binary(std::string& out, std::string_view json) const;

 private:
  const google::protobuf::Message& kind_;
  const struct Shape& shape_;
};

}  // namespace ttt
