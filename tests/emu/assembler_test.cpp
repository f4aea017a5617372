#include "lc2/assembler.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "emu/cases.hpp"
#include "lc2/files.hpp"
#include "support/temporary_directory.hpp"

namespace lc2 {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Assembly assemble_statements(const std::string& statements) {
  return assemble(".ORIG x3000\n" + statements + "\n.END\n", "t.asm");
}

std::vector<Word> words(const std::string& statements) {
  const Assembly assembly = assemble_statements(statements);
  EXPECT_FALSE(assembly.has_errors()) << render(assembly.diagnostics);
  return assembly.program.words;
}

std::string messages(const std::string& statements) {
  return render(assemble_statements(statements).diagnostics);
}

TEST(Assembler, AgreesWithTheOriginalAssemblers) {
  const auto cases = read_cases("assembler_cases.jsonl");
  ASSERT_EQ(cases.size(), 78);
  for (const auto& each : cases) {
    SCOPED_TRACE(each["name"].get<std::string>());
    Assembly assembly = assemble(each["source"].get<std::string>());
    ASSERT_EQ(assembly.has_errors(), each.contains("error_line")) << render(assembly.diagnostics);
    if (assembly.has_errors()) {
      const auto error = std::ranges::find(assembly.diagnostics, Diagnostic::Severity::kError,
                                           &Diagnostic::severity);
      EXPECT_EQ(error->line, each["error_line"].get<std::size_t>());
    } else {
      assembly.program.symbols.clear();
      EXPECT_EQ(assembly.program, program_from_hex(each["words"]));
    }
  }
}

TEST(Assembler, AcceptsBothEndsOfEveryRangeAndNoMore) {
  for (const auto& [statement, min, max] : {std::tuple{"ADD R0,R0,", -16, 15},
                                            {"LDR R0,R0,", 0, 63},
                                            {"JSRR R0,", 0, 63},
                                            {"TRAP ", 0, 255},
                                            {"LD R0,", 0, 511},
                                            {".FILL ", -32768, 65535},
                                            {".BLKW 1,", -32768, 65535}}) {
    SCOPED_TRACE(statement);
    for (const int value : {min, max}) {
      EXPECT_THAT(messages(fmt::format("{}#{}", statement, value)), IsEmpty());
    }
    for (const int value : {min - 1, max + 1}) {
      EXPECT_THAT(messages(fmt::format("{}#{}", statement, value)),
                  HasSubstr(fmt::format("from {} to {}", min, max)));
    }
  }
  EXPECT_THAT(words("ADD R0,R0,xFFF0"), ElementsAre(0x1030));
  EXPECT_THAT(messages("ADD R0,R0,xFFEF"), HasSubstr("out of range"));
  EXPECT_THAT(messages(".FILL 99999999999999999999999"), HasSubstr("too large"));
}

TEST(Assembler, FillsMemoryToTheLastWordAndNoFurther) {
  EXPECT_FALSE(assemble(".ORIG xFFFF\nNOP\n.END").has_errors());
  EXPECT_THAT(render(assemble(".ORIG xFFFF\nNOP\nNOP\n.END").diagnostics),
              StartsWith("source:3:1: error: the program runs past xFFFF"));
}

TEST(Assembler, TellsArithmeticFromASignedOperand) {
  EXPECT_THAT(words(".BLKW 2 -1"), ElementsAre(0xFFFF, 0xFFFF));
  EXPECT_THAT(words(".BLKW 2-1\n.BLKW 2 - 1"), ElementsAre(0, 0));
  EXPECT_THAT(words(".FILL -(2 + 4) / 3\n.FILLx10"), ElementsAre(0xFFFE, 0x10));
  EXPECT_THAT(messages(".FILL 1 / 0"), HasSubstr("division by zero"));
  EXPECT_THAT(messages(".FILL " + std::string(100'000, '(')), HasSubstr("nest at most"));
}

TEST(Assembler, ReadsCEscapes) {
  EXPECT_THAT(words(R"(.STRINGZ "\f\101\x42\xZ")"), ElementsAre('\f', 'A', 'B', 'x', 'Z', 0));
}

TEST(Assembler, ReportsEveryErrorInOrderWithACaret) {
  EXPECT_EQ(messages("\tBR Lop\nLoop ADD R1, R9, R2\n.BLKW"),
            "t.asm:2:5: error: the label 'Lop' is not defined; did you mean 'Loop'?\n"
            "\tBR Lop\n"
            "\t   ^\n"
            "t.asm:3:14: error: expected a register (R0 to R7), not 'R9'\n"
            "Loop ADD R1, R9, R2\n"
            "             ^\n"
            "t.asm:4:6: error: expected a count of words here\n"
            ".BLKW\n"
            "     ^\n");
}

TEST(Assembler, NamesBothPagesOfALabelOutOfReach) {
  EXPECT_THAT(messages("LD R0, FAR\n.BLKW 600\nFAR .FILL 0"),
              AllOf(StartsWith("t.asm:2:8: error:"), HasSubstr("page x19"), HasSubstr("page x18")));
}

TEST(Assembler, WarnsOfCodeThatCrossesAPage) {
  EXPECT_THAT(messages(".BLKW 511\nNOP\nHALT"),
              StartsWith("t.asm:4:1: warning: the code crosses from page x18 to page x19"));
}

TEST(Assembler, PagePadsToTheNextPageWithNoWarning) {
  const Assembly assembly = assemble_statements("NOP\n.PAGE\n.PAGE\nNEXT BR NEXT");
  EXPECT_THAT(assembly.diagnostics, IsEmpty());
  EXPECT_EQ(assembly.program.symbols.at("NEXT"), 0x3200);
}

TEST(Assembler, WarnsOfAMisspeltInstructionReadAsALabel) {
  EXPECT_THAT(messages("HLAT"), AllOf(StartsWith("t.asm:2:1: warning:"), HasSubstr("'HALT'")));
  EXPECT_THAT(messages("HLAT\nBR HLAT"), IsEmpty());
  EXPECT_THAT(messages("HLAT:"), IsEmpty());
}

TEST(Assembler, BlamesTheWordThatWasMeantAsAnInstruction) {
  EXPECT_THAT(
      messages("ADDD R1, R1, #1"),
      StartsWith("t.asm:2:1: error: 'ADDD' is not an LC-2 instruction; did you mean 'ADD'?"));
  EXPECT_THAT(messages("A BRpz A"), HasSubstr("'BRzp'"));
  EXPECT_THAT(messages("DONE HLAT"), StartsWith("t.asm:2:6: error: 'HLAT'"));
  EXPECT_THAT(messages("LOOP NOP\nJSX LOOP"), StartsWith("t.asm:3:1: error: 'JSX'"));
}

TEST(Assembler, RefusesADuplicateLabelAndAMissingStartOrEnd) {
  EXPECT_THAT(messages("A NOP\nA NOP"), HasSubstr("already defined, at t.asm:2"));
  EXPECT_THAT(render(assemble("HALT\n.END").diagnostics),
              StartsWith("source:1:1: error: a program must start with .ORIG"));
  EXPECT_THAT(render(assemble(".ORIG x3000\nHALT\n").diagnostics),
              StartsWith("source:2:5: error: expected .END"));
}

TEST(Assembler, SaysWhenTheSourceLooksLikeLc3) {
  for (const char* statement : {"JMP R7", "JSRR R2\nHALT", "LDR R0, R5, #-1", "BRnzp #-3"}) {
    EXPECT_THAT(messages(statement), HasSubstr("looks like LC-3")) << statement;
    EXPECT_EQ(assemble_statements(statement).diagnostics.size(), 1) << statement;
  }
  EXPECT_THAT(messages("LDR R0, R5, #64"), testing::Not(HasSubstr("LC-3")));
  EXPECT_THAT(messages(".FILL xFE04"), AllOf(HasSubstr("warning"), HasSubstr("CRTSR is at xF3FC")));
}

TEST(Assembler, PointsOutSlipsThatStillAssembleOrNearly) {
  EXPECT_THAT(messages("TRAP 25"), HasSubstr("did you mean x25?"));
  EXPECT_THAT(messages("ADD R1, R1, #1 increment"), HasSubstr("a comment needs ';'"));
  EXPECT_THAT(messages(".FILL 'X'"), HasSubstr("'X' is x58"));
  EXPECT_THAT(messages("TRAP x25\nunused"), IsEmpty());
}

TEST(Assembler, GivesOneErrorForOneMistake) {
  const std::string prose =
      "In this program we add the two numbers in R1, and then\n"
      "print out the sum (it's never more than 9), or else\n"
      "halt the machine.\n\n"
      "And that is all there is to it.\nDone.\n";
  for (const std::string& source :
       {prose + ".ORIG x3000\nHALT\n.END", ".ORIG x3000\n" + prose + "the HALT\n.END"}) {
    const Assembly assembly = assemble(source);
    ASSERT_EQ(assembly.diagnostics.size(), 1) << render(assembly.diagnostics);
    EXPECT_THAT(assembly.diagnostics[0].message, HasSubstr("a comment needs ';'"));
  }
  EXPECT_EQ(assemble_statements(prose + "ADD R1, R1, #99").diagnostics.size(), 2);
  EXPECT_EQ(assemble_statements("LOPP BR LOOP\nBR LOOP\nLD R0, LOOP").diagnostics.size(), 1);
}

TEST(Assembler, KeepsControlCharactersOutOfItsMessages) {
  EXPECT_THAT(messages("\x1B[2J"), AllOf(HasSubstr("unexpected byte x1B"), Not(HasSubstr("\x1B"))));
}

TEST(Assembler, GivesTheSameWordsHoweverTheFileWasSaved) {
  const std::string clean = ".ORIG x3000\nA LD R0, A ; note\n.STRINGZ \"x\\\ny\"\n.END";
  const auto replacing = [&](char from, const std::string& to) {
    std::string text;
    for (const char byte : clean) text += byte == from ? to : std::string(1, byte);
    return text;
  };
  std::string little_endian = "\xFF\xFE";
  std::string big_endian = "\xFE\xFF";
  for (const char byte : clean) {
    little_endian += {byte, '\0'};
    big_endian += {'\0', byte};
  }
  for (const std::string& saved :
       {replacing('\n', "\r\n"), replacing('\n', "\r"), replacing(' ', "\xC2\xA0"),
        replacing(' ', "\xA0"), "\xEF\xBB\xBF" + clean, clean + "\x1A", little_endian,
        big_endian}) {
    const Assembly assembly = assemble(saved);
    EXPECT_THAT(render(assembly.diagnostics), IsEmpty());
    EXPECT_EQ(assembly.program, assemble(clean).program);
  }
  EXPECT_THAT(words(".STRINGZ \"\xE9\""), ElementsAre(0xE9, 0));
}

TEST(Assembler, IncludesFilesFromBesideTheOneThatNamesThem) {
  const ttt::test::TemporaryDirectory directory;
  directory.write("lib/outer.asm", "ONE .FILL 1\n.INCLUDE \"inner.asm\"");
  directory.write("lib/inner.asm", ".FILL ONE");
  directory.write("lib/wrong.asm", "\nRET R1");
  directory.write("cycle.asm", ".INCLUDE \"./cycle.asm\"");
  const auto including = [&](const std::string& name) {
    return assemble(".ORIG x3000\n.INCLUDE \"" + name + "\"\nRET\n.END",
                    directory.path("main.asm"));
  };
  EXPECT_THAT(including("lib/outer.asm").program.words, ElementsAre(1, 0x3000, 0xD000));
  EXPECT_THAT(render(including("lib/wrong.asm").diagnostics),
              HasSubstr("lib/wrong.asm:2:5: error:"));
  EXPECT_THAT(render(including("cycle.asm").diagnostics), HasSubstr("includes itself"));
  EXPECT_THAT(render(including("absent.asm").diagnostics),
              HasSubstr("main.asm:2:10: error: cannot read"));
}

TEST(Assembler, WritesListingsAndSymbolsAsTheOriginalDid) {
  const Assembly assembly = assemble_statements("NOP\nAGAIN add r1, r1, xA\nBRp AGAIN");
  EXPECT_EQ(format_listing(assembly),
            "(3000) 0000  0000000000000000 (   2)                 NOP\n"
            "(3001) 126A  0001001001101010 (   3) AGAIN           ADD   R1 R1 #10\n"
            "(3002) 0201  0000001000000001 (   4)                 BRp   AGAIN\n");
  EXPECT_THAT(format_symbols(assembly.program.symbols),
              testing::EndsWith("\n//\tAGAIN                   3001\n"));
}

TEST(Assembler, NamesTheCauseWhenAFileIsNoSource) {
  using namespace std::string_literals;
  for (const auto& [bytes, cause] : {std::pair{""s, "the file is empty"},
                                     {"\xEF\xBB\xBF\r\n"s, "the file is empty"},
                                     {"; to do\n"s, "the file has only comments"},
                                     {"\xFF\xD8\xFF\xE0\0\x10JFIF"s, "it is a picture"},
                                     {"{\\rtf1\\ansi .ORIG x3000}"s, "it is a formatted document"},
                                     {".\0O\0R\0I\0G\0"s, "it is not a text file, or is UTF-16"}}) {
    const Assembly assembly = assemble(bytes, "mine.asm");
    EXPECT_EQ(assembly.diagnostics.size(), 1) << cause;
    EXPECT_THAT(render(assembly.diagnostics), StartsWith("mine.asm:1:1: error: "s + cause));
  }
}

TEST(Assembler, NamesACurlyQuoteAtEitherEnd) {
  for (const std::string text : {"\u201Chi\u201D", "\u201Dhi\u201D", "\u201Ehi\u201C", "\"hi\u201D",
                                 "\u2018hi\u2019", "\x93hi\x94", "\"hi\x94"}) {
    EXPECT_THAT(messages(".STRINGZ " + text), HasSubstr("curly quote")) << text;
  }
}

}  // namespace
}  // namespace lc2
