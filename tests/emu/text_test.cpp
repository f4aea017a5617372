#include "lc2/text.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lc2/key_decoder.hpp"

namespace lc2 {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Text, PrintableKeepsLettersAndDefusesTheRest) {
  EXPECT_EQ(printable("Zo\u00EB \u6F22"), "Zo\u00EB \u6F22");
  EXPECT_EQ(printable("a\x1B[2J\n\x7F\xC2\x9B"), "a?[2J???");
  EXPECT_EQ(printable("\xE9z\xF0\x9F"), "?z??");
}

TEST(Text, ATerminalGetsOnlyText) {
  EXPECT_EQ(display_for_terminal("a\b\t\r\n\x1B\a\v\x80"), "a\b\t\r\n????");
  EXPECT_EQ(display_for_terminal("\f"), "\x1B[H\x1B[2J");
}

TEST(KeyDecoder, DropsSequencesAndKeepsCharacters) {
  EXPECT_THAT(KeyDecoder().decode("\x1B[5~\x1BOP1\x1B[15;2~\x1B[[A\r"),
              ElementsAre(KeyPress{.character = '1'}, KeyPress{.character = '\n'}));
}

TEST(KeyDecoder, TakesNoKeyFromAnOldTerminalsClick) {
  EXPECT_THAT(KeyDecoder().decode("\x1B[M 15q"), ElementsAre(KeyPress{.character = 'q'}));
}

TEST(KeyDecoder, TakesEnterInEveryFormAsOneKey) {
  using namespace std::string_literals;
  for (const std::string& enter : {"\r"s, "\n"s, "\r\n"s, "\r\0"s, "\x1BOM"s}) {
    KeyDecoder decoder;
    std::vector<KeyPress> keys;
    for (const char byte : enter + enter)
      std::ranges::copy(decoder.decode({&byte, 1}), std::back_inserter(keys));
    EXPECT_EQ(keys, std::vector(2, KeyPress{.character = '\n'})) << testing::PrintToString(enter);
  }
}

TEST(KeyDecoder, TellsArrowsLeftClicksAndOtherAlphabetsFromKeys) {
  using enum KeyPress::Kind;
  EXPECT_THAT(KeyDecoder().decode("\x1B[A\x1BOB\x1B[<0;12;3M\x1B[<0;12;3m\x1B[<64;1;1M\xC3\xA9"),
              ElementsAre(KeyPress{kUp}, KeyPress{kDown}, KeyPress{kClick, '\0', 2, 11},
                          KeyPress{kNonAscii, '\xC3'}, KeyPress{kNonAscii, '\xA9'}));
}

TEST(KeyDecoder, FollowsASequenceAcrossReads) {
  KeyDecoder decoder;
  EXPECT_THAT(decoder.decode("\x1B"), IsEmpty());
  EXPECT_THAT(decoder.decode("["), IsEmpty());
  EXPECT_THAT(decoder.decode("D"), ElementsAre(KeyPress{KeyPress::Kind::kLeft}));
}

TEST(KeyDecoder, EscapeAloneDoesNotSwallowTheNextKey) {
  KeyDecoder decoder;
  EXPECT_THAT(decoder.decode("\x1B"), IsEmpty());
  EXPECT_THAT(decoder.decode("5"), ElementsAre(KeyPress{.character = '5'}));
}

TEST(KeyDecoder, ReadsTheKeypadInApplicationMode) {
  std::string typed;
  for (const KeyPress& key : KeyDecoder().decode("\x1BOp\x1BOq\x1BOu\x1BOy\x1BOm\x1BOn\x1B[1q"))
    typed += key.character;
  EXPECT_EQ(typed, "0159-.");
}

TEST(KeyDecoder, TakesAPasteAsOneTextHoweverItIsSplit) {
  const std::string bytes = "1\x1B[200~p\x1B[A\x1B[20q\r\x1B\x1B[201~2";
  for (std::size_t split = 0; split < bytes.size(); ++split) {
    KeyDecoder decoder;
    std::vector<KeyPress> keys = decoder.decode(bytes.substr(0, split));
    std::ranges::copy(decoder.decode(bytes.substr(split)), std::back_inserter(keys));
    const KeyPress paste{.kind = KeyPress::Kind::kPaste, .text = "p\x1B[A\x1B[20q\r\x1B"};
    EXPECT_THAT(keys, ElementsAre(KeyPress{.character = '1'}, paste, KeyPress{.character = '2'}));
  }
  const std::string huge = "\x1B[200~" + std::string(5 * kLongestPaste, 'q') + "\x1B[201~";
  EXPECT_EQ(KeyDecoder().decode(huge).at(0).text.size(), kLongestPaste);
}

}  // namespace
}  // namespace lc2
