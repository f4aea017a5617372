#include "lc2/program_file.hpp"

#include <numeric>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lc2/disassembler.hpp"
#include "lc2/programs.hpp"

namespace lc2 {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Program kSmall{.origin = 0x3000, .words = {0xF025, 0x000A}};

TEST(ProgramFile, WritesAndReadsEachFormat) {
  for (const auto& [format, bytes] :
       {std::pair{WordFormat::kObject, "\x30\x00\xF0\x25\x00\x0A"s},
        {WordFormat::kHex, "3000\nF025\n000A\n"},
        {WordFormat::kBinary, "0011000000000000\n1111000000100101\n0000000000001010\n"}}) {
    EXPECT_EQ(format_words(kSmall, format), bytes);
    EXPECT_EQ(parse_words(bytes, format, "file"), kSmall);
  }
}

TEST(ProgramFile, ReadsTextAsPeopleWriteIt) {
  EXPECT_EQ(parse_words("\xEF\xBB\xBF; start\r\n30 00\r\n\r\n f025 // halt\r000a", WordFormat::kHex,
                        "file"),
            kSmall);
}

TEST(ProgramFile, SaysWhatIsWrong) {
  const auto refuses = [](const std::string& bytes, WordFormat format, const char* why) {
    EXPECT_THAT([&] { parse_words(bytes, format, "file"); },
                ThrowsMessage<std::runtime_error>(HasSubstr(why)));
  };
  refuses("\x30\x00\xF0"s, WordFormat::kObject, "truncated");
  refuses("", WordFormat::kObject, "empty");
  refuses("FFFF\n0000\n0000", WordFormat::kHex, "past the end of memory");
  refuses("3000\nF02\n", WordFormat::kHex, "file:2:1: error: expected 4 hex digits");
  refuses("0011000000000002", WordFormat::kBinary, "file:1:1: error: expected 16 binary digits");
}

void expect_round_trip(const Program& program) {
  const Assembly again = assemble(disassemble(program));
  ASSERT_FALSE(again.has_errors()) << render(again.diagnostics);
  EXPECT_EQ(again.program.origin, program.origin);
  EXPECT_TRUE(again.program.words == program.words);
}

TEST(Disassembler, EveryWordAssemblesBackToItself) {
  Program every_word{.words = std::vector<Word>(kMemoryWords)};
  std::iota(every_word.words.begin(), every_word.words.end(), 0);
  expect_round_trip(every_word);
  expect_round_trip(find_bundled_game("classic")->program);
}

TEST(Disassembler, NamesTargets) {
  EXPECT_EQ(disassemble(0x2205, 0x31FF, {{0x3205, "NEXT"}}), "LD    R1, NEXT");
  EXPECT_EQ(disassemble(0x2205, 0x31FE, {{0x3205, "NEXT"}}), "LD    R1, x005");
  EXPECT_EQ(disassemble(0x127F, 0x3000, {}), "ADD   R1, R1, #-1");
}

TEST(ProgramFile, SaysHowToRenameOneThatAnEditorGaveASecondEnding) {
  EXPECT_THAT([] { load_program("work/prog.ASM.txt"); },
              ThrowsMessage<std::runtime_error>(
                  HasSubstr("work/prog.ASM.txt: its name ends in .txt; rename it to prog.ASM")));
}

}  // namespace
}  // namespace lc2
