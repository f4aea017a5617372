// The quick conversions, held to Protobuf's own on random frames of every kind in the schema.
#include "ttt/json_frames.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include "support/frames.hpp"
#include "ttt/json.hpp"

namespace ttt {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

void fill(Message& message, std::mt19937_64& random);

void add_value(Message& message, const FieldDescriptor* field, std::mt19937_64& random) {
  const auto* mirror = message.GetReflection();
  const std::uint64_t number = random() >> random() % 64;
  constexpr std::array kTexts{"", "plain", "a\"b\\c\n<\x01>", "Jos\u00E9 \U0001F600", "ab", "abcd"};
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return fill(field->is_repeated() ? *mirror->AddMessage(&message, field)
                                       : *mirror->MutableMessage(&message, field),
                  random);
    case FieldDescriptor::CPPTYPE_STRING:
      if (field->is_repeated())
        return mirror->AddString(&message, field, kTexts[random() % kTexts.size()]);
      return mirror->SetString(&message, field, kTexts[random() % kTexts.size()]);
    case FieldDescriptor::CPPTYPE_BOOL: return mirror->SetBool(&message, field, number % 2 == 1);
    case FieldDescriptor::CPPTYPE_ENUM:
      return mirror->SetEnumValue(&message, field, static_cast<int>(number % 12));
    case FieldDescriptor::CPPTYPE_INT64:
      return mirror->SetInt64(&message, field, static_cast<std::int64_t>(number));
    case FieldDescriptor::CPPTYPE_UINT64: return mirror->SetUInt64(&message, field, number);
    default:
      field->is_repeated() ? mirror->AddUInt32(&message, field, static_cast<std::uint32_t>(number))
                           : mirror->SetUInt32(&message, field, static_cast<std::uint32_t>(number));
  }
}

void fill(Message& message, std::mt19937_64& random) {
  const auto* kind = message.GetDescriptor();
  for (std::size_t count = random() % 8; count > 0 && kind->field_count() > 0; --count) {
    add_value(message, kind->field(static_cast<int>(random() % kind->field_count())), random);
  }
}

template <typename Frame>
void expect_agreement(const JsonFrames& frames) {
  std::mt19937_64 random(2001);
  for (int count = 0; count < 3000; ++count) {
    Frame frame;
    fill(frame, random);
    std::string json;
    frames.append_json(json, frame.SerializeAsString() + "\xC2\x0C\x05later");
    ASSERT_EQ(nlohmann::json::parse(json), nlohmann::json::parse(to_json(frame)));

    std::string binary;
    Frame again;
    ASSERT_TRUE(frames.append_binary(binary, json) && parse_frame(binary, again)) << json;
    ASSERT_EQ(test::text_of(again), test::text_of(frame));
  }
}

TEST(JsonFrames, AgreeWithProtobufOnEveryKindOfFrame) {
  expect_agreement<v1::ClientFrame>(JsonFrames::of_clients());
  expect_agreement<v1::ServerFrame>(JsonFrames::of_servers());
}

TEST(JsonFrames, AlsoKnowTheNumbersThatTheSchemaHasNoUseForYet) {
  google::protobuf::FileDescriptorProto file;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(R"(
      name: "later.proto" syntax: "proto3" message_type { name: "Later"
        field { name: "score" number: 1 type: TYPE_DOUBLE label: LABEL_OPTIONAL }
        field { name: "change" number: 2 type: TYPE_INT32 label: LABEL_OPTIONAL }
        field { name: "id" number: 3 type: TYPE_FIXED64 label: LABEL_OPTIONAL }
        field { name: "shares" number: 4 type: TYPE_DOUBLE label: LABEL_REPEATED }
        field { name: "tags" number: 5 type: TYPE_FIXED32 label: LABEL_REPEATED } })",
                                                            &file));
  // The tables are kept by the address of each descriptor, so these must outlive the test.
  static google::protobuf::DescriptorPool pool;
  static google::protobuf::DynamicMessageFactory factory;
  const Message& kind = *factory.GetPrototype(pool.BuildFile(file)->message_type(0));
  const JsonFrames frames(kind);
  for (const char* text : {R"({"score": 0, "change": 0, "id": "0", "shares": [], "tags": []})",
                           R"({"score": 2.5, "change": -7, "id": "18446744073709551615",
                               "shares": [0.1, "NaN", "-Infinity", 1e300], "tags": [1, 4294967295]})"}) {
    std::string binary;
    std::string json;
    ASSERT_TRUE(frames.append_binary(binary, text));
    frames.append_json(json, binary);
    EXPECT_EQ(nlohmann::json::parse(json), nlohmann::json::parse(text));
  }
}

TEST(JsonFrames, TakeAndRefuseJustWhatProtobufDoes) {
  for (const char* json :
       {R"({"listSteps": {"first": 1e1}})", "{\n\"later\": [1], \"ping\": null}",
        R"({"channel": 01})", R"({"channel": 4294967296})", R"({"channel": "7"})",
        R"({"ping": {}, "leave": {}})", R"({"channel": 1.5})", R"({"host": {"token": "a=b="}})",
        R"({"host": {"token": "YQ"}})", R"({"host": {"token": "Yf=="}})",
        R"({"host": {"token": "-_-_"}})", R"({"ping": {}} x)", R"({"ping": {)",
        R"({"channel": -1})", R"({"channel":)", ""}) {
    v1::ClientFrame expected;
    v1::ClientFrame actual;
    std::string binary;
    const bool is_frame = parse_json(json, expected);
    ASSERT_EQ(JsonFrames::of_clients().append_binary(binary, json), is_frame) << json;
    ASSERT_TRUE(parse_frame(binary, actual));
    EXPECT_EQ(test::text_of(actual), is_frame ? test::text_of(expected) : "") << json;
  }
}

}  // namespace
}  // namespace ttt
