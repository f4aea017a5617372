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

// The code of the Close with which a server answers one message.
int close_code_after(Opcode opcode, const std::string& payload) {
  std::string bytes;
  append_message(bytes, Sender::kClient, opcode, payload);
  JsonSocket socket(Sender::kServer, "");
  socket.receive(bytes);
  const std::string_view output = socket.output();
  if (!output.starts_with("\x88\x02")) return 0;
  return static_cast<unsigned char>(output[2]) << 8 | static_cast<unsigned char>(output[3]);
}

TEST(WebSockets, CloseWithTheCodeThatTheStandardGives) {
  const auto payload_of = [](int code) {
    return std::string{static_cast<char>(code >> 8), static_cast<char>(code)};
  };
  for (const int code : {1000, 1003, 1007, 1014, 3000, 4999})
    EXPECT_EQ(close_code_after(Opcode::kClose, payload_of(code) + "\u00E9"), 1000) << code;
  for (const int code : {0, 999, 1004, 1005, 1006, 1015, 2999, 5000, 65535})
    EXPECT_EQ(close_code_after(Opcode::kClose, payload_of(code)), 1002) << code;
  EXPECT_EQ(close_code_after(Opcode::kClose, "\x03"), 1002);
  // A stray byte, an overlong form, a surrogate, one past the last code point, and one cut short.
  for (const std::string bad :
       {"\xFF", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    EXPECT_EQ(close_code_after(Opcode::kText, bad), 1007);
    EXPECT_EQ(close_code_after(Opcode::kClose, payload_of(1000) + bad), 1007);
  }
}

TEST(WebSockets, TakeACharacterThatIsSplitBetweenFragments) {
  Reader reader(Sender::kServer, 100);
  EXPECT_THAT(read_bytewise(reader, "\x01\x01\xC3\x80\x01\xA9"),
              ElementsAre(Pair(Opcode::kText, "\u00E9")));
}

}  // namespace
}  // namespace ttt::web_socket
