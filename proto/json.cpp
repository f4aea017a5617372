#include "ttt/json.hpp"

#include <stdexcept>

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

namespace ttt {

namespace util = google::protobuf::util;

std::string to_json(const google::protobuf::Message& message) {
  util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = true;
#else
  options.always_print_primitive_fields = true;
#endif
  std::string json;
  const auto status = util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw std::runtime_error(status.ToString());
  return json;
}

namespace {

auto status_of_parsing(std::string_view text, google::protobuf::Message& message) {
  util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  return util::JsonStringToMessage({text.data(), text.size()}, &message, options);
}

}  // namespace

bool parse_json(std::string_view text, google::protobuf::Message& message) {
  return status_of_parsing(text, message).ok();
}

// Protobuf's message names the field only in some releases, so each is tried alone instead.
std::string explain_json(std::string_view text, google::protobuf::Message& message) {
  using google::protobuf::Struct;
  Struct object;
  if (!parse_json(text, object)) return "it is not a JSON object";
  // By reflection, since ThreadSanitizer lays a Map out differently from the library that fills it.
  const google::protobuf::Reflection& access = *Struct::GetReflection();
  const auto* fields = Struct::descriptor()->field(0);
  for (int at = 0; at < access.FieldSize(object, fields); ++at) {
    const google::protobuf::Message& entry = access.GetRepeatedMessage(object, fields, at);
    const std::string name =
        entry.GetReflection()->GetString(entry, entry.GetDescriptor()->map_key());
    const std::string value =
        to_json(entry.GetReflection()->GetMessage(entry, entry.GetDescriptor()->map_value()));
    Struct alone;
    access.AddMessage(&alone, fields)->CopyFrom(entry);
    const std::unique_ptr<google::protobuf::Message> part(message.New());
    if (parse_json(to_json(alone), *part)) continue;
    const auto* field = message.GetDescriptor()->FindFieldByName(name);
    if (field == nullptr || field->message_type() == nullptr || field->is_repeated() ||
        !value.starts_with('{')) {
      return name + " has a value of the wrong type or range";
    }
    return name + '.' +
           explain_json(value, *part->GetReflection()->MutableMessage(part.get(), field));
  }
  return "fields are repeated, or do not go together";
}

}  // namespace ttt
