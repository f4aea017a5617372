// Reading a board from a display. The page's reader is held to the same cases.
#include "ttt/board.hpp"

#include <nlohmann/json.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lc2/files.hpp"
#include "ttt/json.hpp"
#include "ttt/protobuf.hpp"

namespace ttt {
namespace {

void expect_as_in(const nlohmann::json& each, const BoardReader& reader) {
  std::vector<std::string> keys(reader.cells().size());
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (reader.is_playable(at)) keys[at] = reader.keys_for(at);
  }
  EXPECT_EQ(reader.cells(), each["cells"].get<std::string>());
  EXPECT_EQ(nlohmann::json(keys), each["keys"]);
  EXPECT_EQ(nlohmann::json(reader.last_move()), each["last_move"]);
  EXPECT_EQ(nlohmann::json(reader.winning_line()), each["winning_line"]);
  if (!each.contains("position")) return;
  EXPECT_EQ(reader.position_for(v1::SEAT_O), each["position"].get<std::string>() + '\n');
}

TEST(Boards, AreReadAsInTheSharedCasesWholeOrAByteAtATime) {
  const auto cases =
      nlohmann::json::parse(lc2::read_file(TTT_SOURCE_DIR "/tests/data/board_cases.json"));
  ASSERT_FALSE(cases.empty());
  for (const auto& each : cases) {
    SCOPED_TRACE(each["name"].get<std::string>());
    v1::Rules rules;
    ASSERT_TRUE(parse_json(each["board"].dump(), *rules.mutable_board()));
    const std::string display = each["display"];
    BoardReader whole = reader_for(rules).value();
    BoardReader in_pieces = whole;
    whole.read(display);
    for (const char byte : display) in_pieces.read({&byte, 1});
    expect_as_in(each, whole);
    expect_as_in(each, in_pieces);
  }
}

TEST(Boards, NameTheMistakeInAManifest) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"", "has no cells"},
           {"picture: '?' picture: '---'", "a line with no '?'"},
           {R"(picture: '?\n?')", "its own picture"},
           {"picture: '? \u2502 ?'", "only ASCII"},
           {"picture: '" + std::string(121, '?') + "'", "at most 120"},
           {"picture: '? ?' keys: '1 2 3'", "has 2 cells, but it has keys for 3"},
           {"picture: '?@'", "needs keys"},
           {"picture: '??@' keys: 'a1 b1'", "1 of '@', but its cells have 2"},
           {"picture: '?' keys: '1' first_key_prompt: 'Row?'", "from 2 to 4 keys"},
           {"picture: '?' playable: 'x'", "both as playable and as a mark"}}) {
    v1::Board description;
    ASSERT_EQ(parse_text(text, description, UnknownFields::kRefuse), std::nullopt);
    EXPECT_THAT([&] { return Board(description); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace ttt
