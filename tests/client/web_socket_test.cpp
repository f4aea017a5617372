#include "ttt/web_socket.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ttt/json_socket.hpp"

namespace ttt::web_socket {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::Pair;

using Messages = std::vector<std::pair<Opcode, std::string>>;

Messages read_bytewise(Reader& reader, std::string_view bytes) {
  Messages messages;
  for (const char byte : bytes) {
    reader.feed({&byte, 1});
    while (const auto message = reader.next())
      messages.emplace_back(message->opcode, message->payload);
  }
  return messages;
}

// The values are the examples of RFC 6455, sections 1.3 and 5.7.
TEST(WebSockets, AgreeWithTheStandardsExamples) {
  EXPECT_EQ(accept_for("dGhlIHNhbXBsZSBub25jZQ=="), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  Reader from_client(Sender::kClient, 100);
  EXPECT_THAT(read_bytewise(from_client, "\x81\x85\x37\xFA\x21\x3D\x7F\x9F\x4D\x51\x58"),
              ElementsAre(Pair(Opcode::kText, "Hello")));
  Reader from_server(Sender::kServer, 100);
  EXPECT_THAT(read_bytewise(from_server, "\x01\x03Hel\x89\x05Hello\x80\x02lo"),
              ElementsAre(Pair(Opcode::kPing, "Hello"), Pair(Opcode::kText, "Hello")));

  for (const auto& [size, head] :
       {std::pair{256, "\x82\x7E\x01\x00"s}, {65536, "\x82\x7F\0\0\0\0\0\x01\0\0"s}}) {
    std::string bytes;
    append_message(bytes, Sender::kServer, Opcode::kBinary, std::string(size, 'a'));
    EXPECT_EQ(bytes, head + std::string(size, 'a'));
  }
}

TEST(WebSockets, CarryEverySizeFromEitherEnd) {
  for (const Sender sender : {Sender::kClient, Sender::kServer}) {
    for (const int size : {0, 1, 125, 126, 65535, 65536}) {
      const std::string payload(size, 'a');
      std::string bytes;
      append_message(bytes, sender, Opcode::kText, payload);
      Reader reader(sender, 65536);
      EXPECT_THAT(read_bytewise(reader, bytes), ElementsAre(Pair(Opcode::kText, payload)));
    }
  }
}

TEST(WebSockets, PingsFromAPeerThatNeverReadsTakeBoundedMemory) {
  JsonSocket socket(Sender::kServer, "");
  std::string ping;
  append_message(ping, Sender::kClient, Opcode::kPing, std::string(125, 'a'));
  for (int count = 0; count < 1000; ++count) socket.receive(ping);
  EXPECT_THAT(socket.output().size(), testing::AllOf(testing::Gt(0), testing::Lt(17 << 10)));
}

TEST(WebSockets, FailAsSoonAsAHeaderIsWrong) {
  const auto failure_of = [](const std::string& bytes) {
    Reader reader(Sender::kServer, 4);
    EXPECT_THAT(read_bytewise(reader, bytes + "\x81\x00"s), testing::IsEmpty());
    return reader.failure();
  };
  // Masked, an extension, no such opcode, no start, a second start, a split and a long control
  // frame.
  for (const std::string& bytes : {"\x81\x80"s, "\xC1\x00"s, "\x83\x00"s, "\x80\x00"s,
                                   "\x01\x00\x81\x00"s, "\x09\x00"s, "\x89\x7E\x00\x7E"s}) {
    EXPECT_EQ(failure_of(bytes), CloseCode::kProtocolError);
  }
  for (const std::string& bytes :
       {"\x81\x05"s, "\x01\x03one\x80\x02"s, "\x81\x7F" + std::string(8, '\xFF')}) {
    EXPECT_EQ(failure_of(bytes), CloseCode::kTooBig);
  }
}

}  // namespace
}  // namespace ttt::web_socket
