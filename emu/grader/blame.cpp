// The part of the bench that runs a failure again, traced, to find where it went wrong.
#include <fmt/ranges.h>

#include "bench.hpp"
#include "lc2/call_stack.hpp"
#include "lc2/disassembler.hpp"

namespace lc2::grader {
namespace {

// As the debugger's `keys` takes them, and with nothing that a shell would alter.
std::string keys_command(std::string_view keys) {
  std::string command = "keys ";
  for (const unsigned char key : keys) {
    command += std::isalnum(key) != 0 ? std::string(1, static_cast<char>(key))
                                      : fmt::format("\\x{:02X}", key);
  }
  return command;
}

}  // namespace

std::optional<SourceLine> Bench::line_at(std::optional<Word> address) const {
  if (!address || !contains(*address) || solution_.sources.empty()) return std::nullopt;
  const WordSource& source = solution_.sources[*address - solution_.program.origin];
  return SourceLine{solution_.files[source.file], source.line};
}

// The label there or last before it.
std::string Bench::name_of(Word address) const {
  const LabelsByAddress labels = labels_by_address(solution_.program.symbols);
  const auto after = labels.upper_bound(address);
  return after == labels.begin() || !contains(address) ? fmt::format("x{:04X}", address)
                                                       : std::prev(after)->second;
}

void Bench::point_at(Failure& failure, const Run& run, Spot spot, bool is_the_cause) const {
  if (is_the_cause) failure.source = line_at(spot.address);
  std::vector<std::string>& commands = failure.commands;
  commands.clear();
  const std::string& keys = run.detour ? run.detour->keys_before : failure.keys;
  if (!keys.empty()) commands.push_back(keys_command(keys));
  if (const std::optional<Detour>& detour = run.detour) {
    const Word entry = detour->registers.pc;
    const bool has_label = labels_by_address(solution_.program.symbols).contains(entry);
    commands.push_back(fmt::format("goto {}", detour->instructions_before));
    commands.push_back(fmt::format("call {} x{:04X}",
                                   has_label ? name_of(entry) : fmt::format("x{:04X}", entry),
                                   fmt::join(std::span(detour->registers.r).first(7), " x")));
    if (!detour->keys.empty()) commands.push_back(keys_command(detour->keys));
  }
  commands.push_back(fmt::format("goto {}", spot.position));
}

Spot Bench::last_spot(const Run& run, std::optional<std::size_t> offset) const {
  std::uint64_t position = run.start.instructions();
  Spot last{run.start.registers().pc, position};
  std::string printed;
  Budget budget = kBudget;
  if (offset) budget.display_bytes = *offset + 1;
  Machine(run.start).run(budget, printed, [&](const Executed& executed) {
    if (contains(executed.address)) last = {executed.address, position};
    ++position;
  });
  return last;
}

std::optional<Spot> Bench::blame_for_register(const Run& run, std::size_t number) const {
  std::uint64_t position = run.start.instructions();
  std::optional<Spot> last;
  std::optional<Spot> blamed;
  Word value = run.start.registers().r[number];
  std::string printed;
  Machine(run.start).run(kBudget, printed, [&](const Executed& executed) {
    const Spot spot{executed.address, position++};
    if (executed.address >= kReturnAddress) return;
    // A trap routine puts back what it borrows, so only what it leaves counts.
    const bool is_own = contains(executed.address);
    if (is_own) last = spot;
    if (!is_own && !contains(executed.registers.pc)) return;
    if (std::exchange(value, executed.registers.r[number]) != executed.registers.r[number])
      blamed = last;
  });
  return blamed;
}

std::optional<Bench::Derailment> Bench::find_derailment(const Run& run) const {
  const auto is_data = [&](Word address) {
    return contains(address) && !solution_.sources.empty() &&
           solution_.sources[address - solution_.program.origin].text.starts_with(".FILL");
  };
  std::optional<Derailment> found;
  std::uint64_t position = run.start.instructions();
  CallStack calls(run.start.registers().pc);
  std::optional<Word> stale_link;  // The return address of the last call that has returned.
  std::string printed;
  Machine(run.start).run(kBudget, printed, [&](const Executed& executed) {
    const Spot spot{executed.address, position++};
    const CallStack::Frame frame = calls.frames().back();
    const std::size_t depth = calls.follow(executed).depth;
    const bool has_returned = calls.depth() < depth;
    if (has_returned) stale_link = frame.return_address;
    if (found || !contains(spot.address) || is_data(spot.address)) return;

    const Opcode opcode = executed.instruction.opcode();
    const Word next = executed.registers.pc;
    // At depth 0, only the grader's own call has a return address that is known.
    const bool is_wrong_return = opcode == Opcode::kRet && !has_returned &&
                                 next != kReturnAddress &&
                                 (depth > 0 || run.detour || next == stale_link);
    if (is_wrong_return) {
      found = {spot, "this RET goes to the wrong place; does it keep R7?"};
    } else if (is_data(next)) {
      found = {spot, fmt::format("it runs into the data at {}; is a RET or a branch missing?",
                                 name_of(next))};
    } else if (opcode == Opcode::kJsrr && !contains(next) && next != kReturnAddress) {
      found = {spot, "it jumps out of the program; is its jump table filled in?"};
    }
  });
  return found;
}

}  // namespace lc2::grader
