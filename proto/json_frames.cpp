#include "ttt/json_frames.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>

#include <fmt/format.h>

#include "json_shape.hpp"
#include "ttt/json.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

const Shape& shape_of(const Descriptor& message);

Shape::Field field_of(const FieldDescriptor& field) {
  using enum Shape::Type;
  constexpr std::array kKnown{TYPE_BOOL,    TYPE_BYTES,   TYPE_DOUBLE, TYPE_ENUM,
                              TYPE_FIXED32, TYPE_FIXED64, TYPE_INT32,  TYPE_INT64,
                              TYPE_MESSAGE, TYPE_STRING,  TYPE_UINT32, TYPE_UINT64};
  const std::string name = fmt::to_string(std::string_view(field.name()));
  if (std::ranges::count(kKnown, field.type()) == 0 || field.is_map()) {
    throw std::logic_error("JsonFrames does not know the type of " + name);
  }
  Shape::Field out{
      .number = static_cast<std::uint32_t>(field.number()),
      .type = field.type(),
      .is_repeated = field.is_repeated(),
      .has_presence = field.has_presence(),
      .is_in_oneof = field.real_containing_oneof() != nullptr,
      .name = name,
      .key = '"' + name + "\":",
      .message = field.type() == TYPE_MESSAGE ? &shape_of(*field.message_type()) : nullptr};
  for (int at = 0; field.type() == TYPE_ENUM && at < field.enum_type()->value_count(); ++at) {
    const auto& value = *field.enum_type()->value(at);
    out.enum_names.resize(std::max<std::size_t>(out.enum_names.size(), value.number() + 1));
    out.enum_names[value.number()] = value.name();
  }
  out.when_absent = json_when_absent(out);
  return out;
}

const Shape& shape_of(const Descriptor& message) {
  static std::recursive_mutex mutex;
  static std::map<const Descriptor*, Shape> shapes;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = shapes.try_emplace(&message);
  std::vector<Shape::Field>& fields = entry->second.fields;
  if (is_new) {
    for (int at = 0; at < message.field_count(); ++at)
      fields.push_back(field_of(*message.field(at)));
    std::ranges::sort(fields, {}, &Shape::Field::number);
  }
  return entry->second;
}

}  // namespace

JsonFrames::JsonFrames(const google::protobuf::Message& kind)
    : kind_(kind), shape_(shape_of(*kind.GetDescriptor())) {}

const JsonFrames& JsonFrames::of_clients() {
  static const JsonFrames frames(v1::ClientFrame::default_instance());
  return frames;
}

const JsonFrames& JsonFrames::of_servers() {
  static const JsonFrames frames(v1::ServerFrame::default_instance());
  return frames;
}

void JsonFrames::append_json(std::string& out, std::string_view binary) const {
  print_json(shape_, binary, out);
}

bool JsonFrames::append_binary(std::string& out, std::string_view json) const {
  const std::size_t start = out.size();
  if (read_plain_json(shape_, json, out)) return true;
  out.resize(start);
  const std::unique_ptr<google::protobuf::Message> frame(kind_.New());
  return parse_json(json, *frame) && frame->AppendToString(&out);
}

}  // namespace ttt
