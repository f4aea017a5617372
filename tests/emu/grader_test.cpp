#include "lc2/grader.hpp"

#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "emu/mutants.hpp"
#include "lc2/files.hpp"
#include "support/scale.hpp"

namespace lc2::grader {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Edits = std::vector<std::pair<std::string, std::string>>;

Assembly solution(const std::string& name, const Edits& edits = {}) {
  const std::string file = name == "classic" ? TTT_SOURCE_DIR "/emu/programs/classic.asm"
                                             : TTT_SOURCE_DIR "/tests/data/solutions/stack.asm";
  std::string source = read_file(file);
  for (const auto& [from, to] : edits) {
    EXPECT_NE(source.find(from), std::string::npos) << from;
    for (std::size_t at = 0; (at = source.find(from, at)) != std::string::npos; at += to.size()) {
      source.replace(at, from.size(), to);
    }
  }
  Assembly assembly = assemble(source, file);
  EXPECT_FALSE(assembly.has_errors()) << render(assembly.diagnostics);
  return assembly;
}

// As "check:keys".
std::vector<std::string> failures_of(const Grade& result) {
  std::vector<std::string> failures;
  failures.reserve(result.failures.size());
  for (const Failure& each : result.failures) failures.push_back(each.check + ':' + each.keys);
  return failures;
}

std::string line_of(const Failure& failure) {
  std::istringstream lines(read_file(failure.source.value().file));
  std::string line;
  for (std::size_t count = 0; count < failure.source->line; ++count) std::getline(lines, line);
  return line;
}

TEST(Grader, PassesSolutionsInDifferentStyles) {
  const Grade classic = grade(solution("classic"));
  EXPECT_THAT(failures_of(classic), IsEmpty());
  EXPECT_THAT(classic.skipped, IsEmpty());
  EXPECT_THAT(classic.remarks, IsEmpty());

  const Grade stack = grade(solution("stack"));
  EXPECT_THAT(failures_of(stack), IsEmpty());
  EXPECT_THAT(stack.skipped, IsEmpty());
  EXPECT_THAT(stack.remarks, ElementsAre(HasSubstr("on page x18"), HasSubstr("no jump table")));
}

TEST(Grader, AllowsARegisterThatHoldsTheBoardsAddressAndNamesWhatItSkipped) {
  const Grade result = grade(solution("stack", {{"lea r0, banner", "lea r3, cells\nlea r0, banner"},
                                                {"lea r0, cells", "add r0, r3, 0"},
                                                {"evalboard", "judge"}}));
  EXPECT_THAT(failures_of(result), IsEmpty());
  EXPECT_THAT(result.remarks, Contains(HasSubstr("GETVALIDINPUT relies on")));
  ASSERT_EQ(result.skipped.size(), 1);
  EXPECT_EQ(result.skipped[0].check, "EVALBOARD");
}

TEST(Grader, OnlyRemarksOnOutputThatTheAssignmentLeavesOpen) {
  const Grade result = grade(solution(
      "stack",
      {{"add r1, r0, 0\n", "add r1, r0, 0\nld r0, space\nout\nadd r0, r1, 0\nout\n"},
       {"stop    halt", "stop lea r0, bye\nputs\nhalt\nspace .fill 32\nbye .stringz \"\\n-----\""},
       {"picture     .stringz \"", "picture .stringz \"\\f"}}));
  EXPECT_THAT(failures_of(result), IsEmpty());
  EXPECT_THAT(result.remarks, Contains(HasSubstr("more than was asked for")));
}

TEST(Grader, WrongWordingFailsAsWordingAndHidesNothingElse) {
  const Grade result = grade(solution("stack", {{"Which square?", "Your move:"},
                                                {"Space occupied", "Taken"},
                                                {".fill 2 .fill 2", ".fill 0 .fill 4"}}));
  EXPECT_THAT(failures_of(result),
              testing::IsSupersetOf({"wording:", "wording:11", "EVALBOARD:31527"}));
  EXPECT_THAT(failures_of(result), testing::Not(Contains(HasSubstr("occupied"))));
  EXPECT_EQ(result.failures[0].expected, "X - Which square? [1-9] ");
  EXPECT_EQ(result.failures[0].actual, "X - Your move: [1-9] ");
}

TEST(Grader, PointsAtTheLineThatSpoiltARegister) {
  const Grade result = grade(solution("classic", {{"LD    R2, UPDATE_R2", "NOP"}}));
  ASSERT_THAT(failures_of(result), ElementsAre("UPDATEBOARD:1"));
  EXPECT_EQ(result.failures[0].problem, "it does not keep R2");
  EXPECT_THAT(line_of(result.failures[0]), HasSubstr("R2, BOARD_POINTER"));
}

TEST(Grader, CatchesASubroutineThatRunsOnIntoTheNext) {
  EXPECT_THAT(failures_of(grade(solution("stack", {{"ret\n\n; Copies", "\n; Copies"}}))),
              ElementsAre("UPDATEBOARD:1"));
}

TEST(Grader, WhenStrictFailsASubroutineThatWasRenamed) {
  const Assembly renamed = solution("stack", {{"evalboard", "judge"}});
  EXPECT_THAT(failures_of(grade(renamed, MissingLabels::kFail)), ElementsAre("EVALBOARD:"));
}

TEST(Grader, NamesTheDataThatCodeRunsInto) {
  const Grade result = grade(solution("classic", {{"UPDATE_R2\n        RET", "UPDATE_R2"}}));
  EXPECT_THAT(result.failures.at(0).problem, HasSubstr("runs into the data at MARK_X"));
  EXPECT_THAT(line_of(result.failures[0]), HasSubstr("R2, UPDATE_R2"));
}

TEST(Grader, DoesNotCiteASubroutineForTheFaultOfTheOneBefore) {
  const Grade result = grade(solution("classic", {{"STR   R0, R2, #0", "STR   R0, R2, #1"}}));
  const Assembly whole = solution("classic");
  const auto line_at = [&](const char* label) {
    return whole.sources[whole.program.symbols.at(label) - 0x3000].line;
  };
  ASSERT_FALSE(result.has_passed());
  for (const Failure& failure : result.failures) {
    if (!failure.source) continue;
    EXPECT_THAT(failure.source->file, testing::EndsWith("classic.asm")) << failure.problem;
    EXPECT_GE(failure.source->line, line_at("UPDATEBOARD")) << failure.problem;
    EXPECT_LT(failure.source->line, line_at("MARK_X")) << failure.problem;
  }
}

TEST(Grader, GivesUpOnAProgramThatHangs) {
  const Grade result = grade(solution("classic", {{"LD    R7, INPUT_R7", "NOP"}}));
  EXPECT_THAT(failures_of(result), Contains("halting:q"));
  EXPECT_EQ(result.skipped.size(), 1);
}

TEST(Grader, StopsEarlyOnASlowProgramThatHasAlreadyFailed) {
  const Grade result = grade(assemble(R"(.ORIG x3000
NEXT    GETC
        OUT
        LD  R1, DELAY
PAUSE   ADD R1, R1, #-1
        BRp PAUSE
        BR  NEXT
DELAY   .FILL 30000
        .END)"));
  EXPECT_THAT(failures_of(result), Contains("prompt:"));
  EXPECT_EQ(result.skipped.back().check, "the remaining positions");
  EXPECT_THAT(failures_of(result), testing::Not(Contains("speed:")));
}

TEST(Starter, IsClassicUpToItsJumpTable) {
  const Program starter = assemble(starter_source()).program;
  const Program& classic = find_bundled_game("classic")->program;
  const Word table = starter.symbols.at("TO_GETVALIDINPUT");
  EXPECT_EQ(table, classic.symbols.at("TO_GETVALIDINPUT"));
  EXPECT_EQ(starter.symbols.at("PLAYER_POINTER"), 0x3200);
  EXPECT_TRUE(std::equal(starter.words.begin(), starter.words.begin() + (table - starter.origin),
                         classic.words.begin()));
  EXPECT_EQ(starter_source().find(".INCLUDE"), std::string_view::npos);
}

class Mutants : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Of, Mutants, testing::Values("classic", "stack"),
                         [](const auto& each) { return each.param; });

TEST_P(Mutants, ThatChangeBehaviourAreAllCaught) {
  const Assembly original = solution(GetParam());
  const std::string behaviour = behaviour_of(original.program);
  std::vector<Mutation> mutations = mutations_of(original);
  std::ranges::shuffle(mutations, std::mt19937(2001));
  mutations.resize(std::min(mutations.size(), ttt::test::from_environment("TTT_MUTANTS", 12)));

  int changed = 0;
  int caught = 0;
  for (const auto [at, word] : mutations) {
    Assembly mutant = original;
    mutant.program.words[at] = word;
    if (behaviour_of(mutant.program) == behaviour) continue;
    ++changed;
    const bool is_caught = !grade(mutant).has_passed();
    caught += is_caught ? 1 : 0;
    const WordSource& source = original.sources[at];
    EXPECT_TRUE(is_caught) << fmt::format("{}:{}: {} made x{:04X}", original.files[source.file],
                                          source.line, source.text, word);
  }
  fmt::print("{} mutants, {} change behaviour, {} of those caught\n", mutations.size(), changed,
             caught);
  EXPECT_GT(changed, 0);
}

}  // namespace
}  // namespace lc2::grader
