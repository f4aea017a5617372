// A message's fields as JSON has them, and the two conversions that follow from that.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <google/protobuf/descriptor.h>

namespace ttt {

// The low bits of a field's tag.
enum WireType : std::uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

struct Shape {
  using Type = google::protobuf::FieldDescriptor::Type;

  struct Field {
    std::uint32_t number;
    Type type;
    bool is_repeated;
    bool has_presence;  // Otherwise it is printed even when zero.
    bool is_in_oneof;
    std::string name;
    std::string key;                      // The name in quotes, with its colon.
    std::vector<std::string> enum_names;  // By number; empty for a gap.
    const Shape* message;
    std::string when_absent;  // Its key and its zero, since most fields of a frame are zero.

    // How one value is written, if the field is a number.
    WireType number_type() const {
      if (type == Type::TYPE_FIXED32) return kFixed32;
      return type == Type::TYPE_FIXED64 || type == Type::TYPE_DOUBLE ? kFixed64 : kVarint;
    }
  };

  std::vector<Field> fields;  // In the order of their numbers.
};

std::string json_when_absent(const Shape::Field& field);
void print_json(const Shape& shape, std::string_view binary, std::string& out);

// Plain JSON has only the schema's own names, each once, whole numbers and ASCII with no escapes.
// Returns false for anything else, right or wrong.
bool read_plain_json(const Shape& shape, std::string_view json, std::string& out);

}  // namespace ttt
