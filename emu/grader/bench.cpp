#include "bench.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "lc2/programs.hpp"
#include "lc2/text.hpp"

namespace lc2::grader {
namespace {

constexpr int kMostHangs = 20;
constexpr std::uint64_t kMostInstructions = 20'000'000'000;
// A file that has failed cannot pass by running longer, so it goes on only while it is quick: a
// head start, and then five times what a move usually takes.
constexpr std::uint64_t kHeadStartOnceFailed = 100'000'000;
constexpr std::uint64_t kInstructionsARunOnceFailed = 10'000;

const Program& return_pad() {
  static const Program pad = assemble(fmt::format(R"(
            .ORIG x{:04X}
            ST    R0, KEPT_R0
            AND   R0, R0, #0
            STI   R0, MCR
    KEPT_R0 .FILL #0
    MCR     .FILL xFFFF
            .END)",
                                                  Bench::kReturnAddress))
                                 .program;
  return pad;
}

std::shared_ptr<const Image> image_with_pad(const Program& solution) {
  std::vector<Program> programs = with_system(solution);
  programs.insert(programs.begin(), return_pad());
  return std::make_shared<const Image>(programs);
}

}  // namespace

Bench::Bench(const Assembly& solution)
    : solution_(solution), image_(image_with_pad(solution.program)) {}

Run Bench::run(Machine& machine, std::optional<Detour> detour) {
  Run run{.start = machine, .detour = std::move(detour)};
  run.stop = machine.run(kBudget, run.printed);
  instructions_ += machine.instructions() - run.start.instructions();
  if (run.stop == Stop::kBudgetSpent) ++hangs_;
  ++runs_;
  is_slow_and_failed_ |= !failures_.empty() &&
                         instructions_ > kHeadStartOnceFailed + runs_ * kInstructionsARunOnceFailed;
  return run;
}

std::optional<Registers> Bench::registers_returned(const Machine& machine) {
  static const Word kept_r0 = return_pad().symbols.at("KEPT_R0");
  Registers registers = machine.registers();
  if (registers.pc != kept_r0) return std::nullopt;
  registers.r[0] = machine.peek(kept_r0);
  return registers;
}

bool Bench::is_exhausted() const {
  return hangs_ >= kMostHangs || instructions_ >= kMostInstructions || is_slow_and_failed_;
}

std::optional<Word> Bench::find_label(std::string_view name) const {
  const Symbols& symbols = solution_.program.symbols;
  auto found = symbols.find(name);
  if (found == symbols.end()) {
    found = std::ranges::find(symbols, to_lower(name),
                              [](const auto& symbol) { return to_lower(symbol.first); });
  }
  return found == symbols.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Word> Bench::find_subroutine(std::string_view name) const {
  const std::optional<Word> label = find_label(name);
  if (!label || !contains(*label) || solution_.sources.empty()) return label;
  const std::size_t at = *label - solution_.program.origin;
  const bool is_pointer =
      solution_.sources[at].text.starts_with(".FILL") && contains(solution_.program.words[at]);
  return is_pointer ? solution_.program.words[at] : *label;
}

bool Bench::contains(Word address) const {
  const Program& program = solution_.program;
  return address >= program.origin && address < program.origin + program.words.size();
}

void Bench::fail(std::string_view check, std::string_view problem, const std::string& keys,
                 const std::function<void(Failure&)>& details) {
  const auto [known, is_new] = failures_.try_emplace({std::string(check), std::string(problem)});
  Failure& failure = known->second;
  if (!is_new && failure.keys.size() <= keys.size()) return;
  failure = {std::string(check), std::string(problem), keys};
  details(failure);
}

void Bench::fail(std::string_view check, std::string_view problem, const std::string& keys,
                 const Run& run, const Mismatch& mismatch) {
  fail(check, problem, keys, [&](Failure& failure) {
    failure.expected = mismatch.expected;
    failure.actual = mismatch.actual;
    const bool is_cause = mismatch.is_wording || (run.detour && mismatch.offset);
    point_at(failure, run, last_spot(run, mismatch.offset), is_cause);
    if (run.detour && !failure.source) failure.source = line_at(run.detour->registers.pc);
  });
}

void Bench::fail_to_stop(std::string_view check, std::string_view problem, const std::string& keys,
                         const Run& run, const std::string& expected) {
  fail(check, problem, keys, [&](Failure& failure) {
    failure.expected = expected;
    failure.actual = run.printed;
    const std::optional<Derailment> derailment = find_derailment(run);
    const Spot last = last_spot(run);
    point_at(failure, run, derailment ? derailment->spot : last,
             derailment || run.stop == Stop::kBudgetSpent);
    if (derailment) {
      failure.problem += ": " + derailment->how;
    } else if (run.stop == Stop::kBudgetSpent) {
      failure.problem += ": it is in a loop near " + name_of(last.address);
    }
  });
}

bool Bench::note_wording(const std::string& keys, const Run& run, const Mismatch& mismatch) {
  if (!mismatch.is_wording) return false;
  switch (mismatch.part) {
    using enum Mismatch::Part;
    case kBoard: fail("wording", "the board is not laid out exactly", keys, run, mismatch); break;
    case kPrompt: fail("wording", "the prompt is not exact", keys, run, mismatch); break;
    case kMessage:
      fail("wording", fmt::format("\"{}\" is not printed exactly, on a line", mismatch.expected),
           keys, run, mismatch);
      break;
    case kRunOn:
      remark("run-on", "after a key it goes on in the prompt's line; print a newline first");
      break;
    case kExtra:
      remark("extra", fmt::format("it prints more than was asked for, such as \"{}\"",
                                  printable(mismatch.actual.substr(0, 60))));
  }
  return true;
}

void Bench::remark(const std::string& topic, std::string text) {
  remarks_.emplace(topic, std::move(text));
}

void Bench::skip(std::string_view check, std::string reason) {
  skipped_.push_back({std::string(check), std::move(reason)});
}

Grade Bench::finish() {
  if (instructions_ >= kMostInstructions && hangs_ == 0) {
    fail("speed", fmt::format("it ran {} instructions in all, and was stopped", instructions_), "",
         [](Failure& /*failure*/) {});
  }
  if (is_exhausted()) skip("the remaining positions", "it hangs or runs too long");
  Grade grade{.skipped = std::move(skipped_)};
  for (auto& [kind, failure] : failures_) grade.failures.push_back(std::move(failure));
  std::ranges::sort(grade.failures, {}, [](const Failure& each) {
    return std::tuple(each.keys.size(), each.check, each.problem);
  });
  for (auto& [topic, text] : remarks_) grade.remarks.push_back(std::move(text));
  return grade;
}

}  // namespace lc2::grader
