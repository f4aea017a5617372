#include "lc2/debugger/shell.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "expressions.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"
#include "views.hpp"

namespace lc2::debugger {
namespace {

constexpr std::uint64_t kInstructionsBetweenLooks = 4'000'000;
constexpr std::size_t kMostBreakpoints = 1'000;
constexpr std::size_t kMostKeys = 10'000'000;

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error == std::errc() && end == text.end() && count >= least && count <= most) return count;
  throw std::invalid_argument(
      fmt::format("'{:.60}' is not a whole number from {} to {}", text, least, most));
}

bool is_listed(std::string_view name, std::string_view names) {
  while (!names.empty()) {
    if (take_word(names) == name) return true;
  }
  return false;
}

}  // namespace

struct Shell::Command {
  enum class Kind : std::uint8_t { kOther, kRepeats, kChanges };

  std::string_view name;
  std::string_view short_names;
  std::string_view arguments;
  void (Shell::*run)(std::string_view);
  std::string_view help;
  Kind kind = Kind::kOther;
};

std::span<const Shell::Command> Shell::commands() {
  using enum Motion;
  using enum Direction;
  using enum Command::Kind;
  static const auto all = std::to_array<Command>({
      {"break", "b br", "[WHERE] [if R1 == 3]", &Shell::add_breakpoint<false>, "Stop there"},
      {"watch", "wa", "WHERE [if SUM < 0]", &Shell::add_breakpoint<true>, "Stop at a store there"},
      {"delete", "d", "[NUMBER...]", &Shell::delete_breakpoints, "Remove those, or all"},
      {"info", "i", "breakpoints|registers", &Shell::info, "List them"},
      {"continue", "c", "[COUNT]", &Shell::move<kContinue, kForward>,
       "Run until something stops it", kRepeats},
      {"step", "s si stepi", "[COUNT]", &Shell::move<kStep, kForward>, "Run one instruction",
       kRepeats},
      {"next", "n ni nexti", "[COUNT]", &Shell::move<kNext, kForward>,
       "The same, over a call or a trap", kRepeats},
      {"finish", "fin", "", &Shell::move<kFinish, kForward>, "Run until this subroutine returns",
       kRepeats},
      {"reverse-continue", "rc", "[COUNT]", &Shell::move<kContinue, kBackward>,
       "Go back to the last stop", kRepeats},
      {"reverse-step", "rs rsi reverse-stepi", "[COUNT]", &Shell::move<kStep, kBackward>,
       "Undo one instruction", kRepeats},
      {"reverse-next", "rn rni reverse-nexti", "[COUNT]", &Shell::move<kNext, kBackward>,
       "The same, over a call or a trap", kRepeats},
      {"reverse-finish", "rf", "", &Shell::move<kFinish, kBackward>,
       "Go back to this subroutine's call", kRepeats},
      {"run", "r", "[KEYS]", &Shell::restart, "Start afresh, and continue"},
      {"goto", "", "N", &Shell::go_to, "Go to just after the Nth instruction"},
      {"print", "p", "WHAT", &Shell::print, "Show a register or a word"},
      {"registers", "regs", "", &Shell::registers, "Show them all"},
      {"x", "", "WHERE [COUNT]", &Shell::examine, "Show words of memory"},
      {"backtrace", "bt where", "", &Shell::backtrace, "Show the calls under way"},
      {"list", "l", "[WHERE]", &Shell::list, "Show the source", kRepeats},
      {"screen", "", "", &Shell::screen, "Show the display as it is now"},
      {"keys", "k", "TEXT", &Shell::keys, "Queue keys for the program; Enter is \\n", kChanges},
      {"set", "", "WHAT = VALUE", &Shell::set, "Change a register or a word", kChanges},
      {"call", "", "WHERE [R0 R1...]", &Shell::call, "Enter a subroutine from here", kChanges},
      {"help", "h ?", "[COMMAND]", &Shell::help, "Show this"},
      {"quit", "q exit", "", &Shell::quit, "Leave"},
  });
  return all;
}

Shell::Shell(Recording& recording, const SourceMap& source, Subject subject, Console console)
    : recording_(recording),
      source_(source),
      subject_(subject),
      console_(std::move(console)),
      listed_(now().machine.registers().pc) {}

// As in gdb, any start of a name will do if only one has it.
const Shell::Command& Shell::find_command(std::string_view name) const {
  const std::string lower = to_lower(name);
  std::vector<std::string_view> names;
  std::vector<const Command*> begun;
  for (const Command& each : commands()) {
    if (each.name == lower || is_listed(lower, each.short_names)) return each;
    if (each.name.starts_with(lower)) begun.push_back(&each);
    names.push_back(each.name);
  }
  if (begun.size() == 1) return *begun.front();
  const auto meant = closest_word(name, names);
  throw std::invalid_argument(
      fmt::format("there is no command '{:.60}'; try '{}'", name, meant.value_or("help")));
}

void Shell::execute(std::string_view line) {
  line = trimmed(line);
  if (line.empty() || line.starts_with('#')) return;
  const std::string_view name = take_word(line);
  // Of gdb's formats, as in x/4x, only the count matters: a word is always shown both ways.
  const std::size_t slash = std::min(name.find('/'), name.size());
  const Command& command = find_command(name.substr(0, slash));
  if (command.run == &Shell::examine && slash < name.size()) {
    const std::string_view format = name.substr(slash + 1);
    return examine(trimmed(
        fmt::format("{} {}", line, format.substr(0, format.find_first_not_of("0123456789")))));
  }
  if (command.kind == Command::Kind::kChanges && subject_ == Subject::kMatch) {
    throw std::invalid_argument(
        fmt::format("'{}' is not offered on a match, which is as it was played", command.name));
  }
  const bool needs_more = !command.arguments.empty() && !command.arguments.starts_with('[');
  if (line.empty() ? needs_more : command.arguments.empty()) {
    throw std::invalid_argument(fmt::format("usage: {} {}", command.name, command.arguments));
  }
  (this->*command.run)(line);
}

std::string Shell::repetition_of(std::string_view line) const try {
  std::string_view rest = trimmed(line);
  const Command& command = find_command(take_word(rest));
  if (command.kind != Command::Kind::kRepeats) return "";
  return std::string(command.run == &Shell::list ? command.name : line);
} catch (const std::invalid_argument&) {
  return "";
}

std::vector<std::string> Shell::completions(std::string_view before, std::string_view word) const {
  std::vector<std::string> names;
  const auto offer = [&, lower = to_lower(word)](std::string_view name) {
    if (to_lower(name).starts_with(lower)) names.emplace_back(name);
  };
  if (trimmed(before).empty() || trimmed(before) == "help") {
    for (const Command& each : commands()) offer(each.name);
  } else if (trimmed(before) == "info") {
    offer("breakpoints");
    offer("registers");
  } else {
    for (const auto& [name, address] : source_.symbols()) offer(name);
  }
  return names;
}

void Shell::say(std::string_view text) {
  if (std::exchange(is_within_line_, false)) console_.say("\n");
  console_.say(text);
}

// ----- Moving

template <Motion kMotion, Direction kDirection>
void Shell::move(std::string_view count) {
  if (kMotion == Motion::kFinish && now().calls.depth() == 0)
    throw std::invalid_argument("no call is under way");
  constexpr Pause::Cause kUsual =
      kMotion == Motion::kContinue ? Pause::Cause::kBreakpoint : Pause::Cause::kArrived;
  std::optional<Pause> pause;
  std::uint64_t left = count.empty() ? 1 : parse_count(count, 1, 1'000'000'000);
  do {
    debugger_.begin(kMotion, kDirection);
    pause = finish_motion();
  } while (--left > 0 && pause && pause->cause == kUsual);
  report(pause);
}

void Shell::restart(std::string_view keys) {
  if (!keys.empty() && subject_ == Subject::kMatch)
    throw std::invalid_argument("a match has the keys that were played; give none");
  recording_.start_afresh(keys.empty() ? std::nullopt : std::optional(parse_keys(keys)));
  if (const std::optional<Pause> pause = debugger_.restart()) return report(pause);
  move<Motion::kContinue, Direction::kForward>("");
}

void Shell::go_to(std::string_view position) {
  debugger_.go_to(parse_count(position, 0, INT64_MAX));
  report(finish_motion());
}

// Nothing, if it was interrupted.
std::optional<Pause> Shell::finish_motion() {
  std::optional<Pause> pause;
  for (std::string printed; !pause && !console_.is_interrupted(); printed.clear()) {
    pause = debugger_.work(kInstructionsBetweenLooks, printed);
    if (printed.empty()) continue;
    console_.say(as_text(printed));
    is_within_line_ = !printed.ends_with('\n');
  }
  return pause;
}

void Shell::report(const std::optional<Pause>& pause) {
  using enum Pause::Cause;
  if (!pause) say("Interrupted.\n");
  switch (pause.value_or(Pause()).cause) {
    case kArrived: break;
    case kBeginning: say("This is the start.\n"); break;
    case kStuck: say("The program is in a loop, and can never again print, read or halt.\n"); break;
    case kHalted:
      say(has_trapped_illegally(now().machine) ? describe_illegal_halt(now(), source_)
                                               : "The program has halted.\n");
      break;
    case kEnd:
    case kWantsKey:
      say(subject_ == Subject::kMatch
              ? "The match goes no further.\n"
              : "The program wants a key; queue some with 'keys TEXT', and continue.\n");
      break;
    case kBreakpoint:
      const Breakpoint& breakpoint = debugger_.breakpoints.at(pause->breakpoint);
      if (!breakpoint.is_watch) {
        say(fmt::format("Breakpoint {}.\n", pause->breakpoint));
        break;
      }
      say(fmt::format("Watchpoint {}: {} goes from x{:04X} ({}) to x{:04X} ({}).\n",
                      pause->breakpoint, source_.name_of(breakpoint.address), pause->before,
                      static_cast<std::int16_t>(pause->before), pause->after,
                      static_cast<std::int16_t>(pause->after)));
  }
  show_place();
}

void Shell::show_place() {
  listed_ = now().machine.registers().pc;
  pages_listed_ = 0;
  say(describe_place(now(), source_));
}

// ----- Breakpoints

// The one in view, or if that is a trap routine's, its caller's.
const SourceMap::File* Shell::file_at_hand() const {
  std::vector<Word> places{listed_};
  const auto& frames = now().calls.frames();
  std::ranges::transform(frames.rbegin(), frames.rend(), std::back_inserter(places),
                         &CallStack::Frame::routine);
  for (const Word place : places) {
    const auto line = source_.line_of(place);
    if (line && !line->file->is_system()) return line->file;
  }
  return nullptr;
}

// As in gdb, a plain number is a line.
Word Shell::find_code(std::string_view where) const {
  const SourceMap::File* file = file_at_hand();
  if (file != nullptr && where.find_first_not_of("0123456789") == std::string_view::npos)
    return source_.address_of(SourceMap::Line{file, parse_count(where, 1, INT32_MAX)});
  return source_.address_of(where.substr(where.starts_with('*') ? 1 : 0));
}

template <bool kIsWatch>
void Shell::add_breakpoint(std::string_view where) {
  if (debugger_.breakpoints.size() >= kMostBreakpoints) {
    throw std::invalid_argument(
        fmt::format("there may be at most {}; delete some", kMostBreakpoints));
  }
  Breakpoint breakpoint{now().machine.registers().pc, kIsWatch};
  if (kIsWatch) {
    const Cell cell = parse_cell(take_word(where), source_);
    if (cell.kind != Cell::Kind::kMemory || is_device(cell.index)) {
      throw std::invalid_argument(
          "only memory can be watched; for a register, try 'break WHERE if R1 == 3'");
    }
    breakpoint.address = cell.index;
  } else if (!where.empty() && !where.starts_with("if ")) {
    breakpoint.address = find_code(take_word(where));
  }
  std::string text = kIsWatch ? fmt::format("Watchpoint {} on {}", last_breakpoint_ + 1,
                                            source_.name_of(breakpoint.address))
                              : fmt::format("Breakpoint {} at {}", last_breakpoint_ + 1,
                                            describe_address(breakpoint.address, source_));
  if (!where.empty()) {
    if (to_lower(take_word(where)) != "if")
      throw std::invalid_argument("only a condition may follow, as in 'if R1 == 3'");
    breakpoint.condition = parse_condition(
        where, source_, kIsWatch ? std::optional(breakpoint.address) : std::nullopt);
    text += " if " + printable(where);
  }
  debugger_.breakpoints[++last_breakpoint_] = std::move(breakpoint);
  say(breakpoint_texts_[last_breakpoint_] = text + '\n');
}

void Shell::delete_breakpoints(std::string_view numbers) {
  if (numbers.empty()) debugger_.breakpoints.clear();
  std::map<int, Breakpoint> left = debugger_.breakpoints;  // So that a mistake deletes none.
  while (!numbers.empty()) {
    const auto number = static_cast<int>(parse_count(take_word(numbers), 1, INT32_MAX));
    if (left.erase(number) == 0)
      throw std::invalid_argument(fmt::format("there is no breakpoint {}", number));
  }
  debugger_.breakpoints = std::move(left);
}

// ----- Looking

void Shell::info(std::string_view topic) {
  const auto is_short_for = [&](std::string_view name) {
    return name.starts_with(to_lower(topic));
  };
  if (is_short_for("registers")) return registers("");
  if (!is_short_for("breakpoints") && !is_short_for("watchpoints"))
    throw std::invalid_argument("usage: info breakpoints|registers");
  if (debugger_.breakpoints.empty()) say("There are no breakpoints.\n");
  for (const auto& [number, each] : debugger_.breakpoints) say(breakpoint_texts_.at(number));
}

void Shell::print(std::string_view what) {
  say(describe(parse_cell(what, source_), now().machine, source_));
}

void Shell::registers(std::string_view /*nothing*/) {
  say(describe_registers(now().machine.registers()));
}

// A register stands for the address that it holds.
void Shell::examine(std::string_view where) {
  const Cell cell = parse_cell(take_word(where), source_);
  if (cell.kind == Cell::Kind::kCondition)
    throw std::invalid_argument("CC holds no address; try 'print CC'");
  const Registers& values = now().machine.registers();
  const Word first = cell.kind == Cell::Kind::kMemory     ? cell.index
                     : cell.kind == Cell::Kind::kRegister ? values.r[cell.index]
                                                          : values.pc;
  say(describe_memory(now().machine, first,
                      where.empty() ? 1 : parse_count(where, 1, kMemoryWords - first), source_));
}

void Shell::backtrace(std::string_view /*nothing*/) {
  say(describe_calls(now(), source_));
}

void Shell::list(std::string_view where) {
  if (!where.empty()) {
    listed_ = find_code(where);
    pages_listed_ = 0;
  }
  say(list_round(listed_, pages_listed_++, now(), source_));
}

void Shell::screen(std::string_view /*nothing*/) {
  say(last_lines(now()));
}

void Shell::help(std::string_view topic) {
  const Command* wanted = topic.empty() ? nullptr : &find_command(topic);
  for (const Command& each : commands()) {
    const bool is_offered = subject_ == Subject::kProgram || each.kind != Command::Kind::kChanges;
    if (wanted != nullptr ? wanted != &each : !is_offered) continue;
    std::string_view short_names = each.short_names;
    say(fmt::format("{:<4} {:<28} {}\n", take_word(short_names),
                    fmt::format("{} {}", each.name, each.arguments), each.help));
  }
  if (wanted != nullptr) return;
  say("WHERE is a label, LABEL+1, an address or FILE:LINE. WHAT is one of those or a register.\n"
      "On a terminal, Enter repeats a motion, Tab completes, and Ctrl-C interrupts.\n");
}

void Shell::quit(std::string_view /*nothing*/) {
  has_quit_ = true;
}

// ----- Changing the run

void Shell::keys(std::string_view text) {
  if (recording_.key_count() > kMostKeys)
    throw std::invalid_argument(fmt::format("a run may have at most {} keys", kMostKeys));
  const Word pc = now().machine.registers().pc;
  recording_.add_keys(parse_keys(text));
  debugger_.catch_up();
  if (now().machine.registers().pc != pc) show_place();  // It has been interrupted.
}

void Shell::set(std::string_view assignment) {
  if (assignment.starts_with("var ")) take_word(assignment);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) throw std::invalid_argument("usage: set WHAT = VALUE");
  const Cell cell = parse_cell(trimmed(assignment.substr(0, equals)), source_);
  const std::string_view text = trimmed(assignment.substr(equals + 1));
  Moment moment = now();
  Registers& values = moment.machine.registers();
  switch (cell.kind) {
    case Cell::Kind::kRegister: values.r[cell.index] = parse_value(text, source_); break;
    case Cell::Kind::kMemory:
      if (is_device(cell.index))
        throw std::invalid_argument("that is a device's register, and not memory");
      moment.machine.poke(cell.index, parse_value(text, source_));
      break;
    case Cell::Kind::kPc:
      moment.machine.jump(parse_value(text, source_));
      moment.calls.end_run(values.pc, false);
      break;
    case Cell::Kind::kCondition:
      const std::optional<std::uint8_t> code = parse_condition_code(text);
      if (!code) throw std::invalid_argument("CC is N, Z or P");
      values.condition = *code;
  }
  recording_.edit(std::move(moment));
  debugger_.catch_up();
  say(describe(cell, now().machine, source_));
}

void Shell::call(std::string_view routine) {
  Moment moment = now();
  Registers& values = moment.machine.registers();
  const Word entry = source_.address_of(take_word(routine));
  for (std::size_t at = 0; !routine.empty(); ++at) {
    if (at + 1 == values.r.size()) throw std::invalid_argument("give values for R0 to R6 at most");
    values.r[at] = parse_value(take_word(routine), source_);
  }
  values.r.back() = values.pc;
  moment.calls.call(entry, values.pc);
  moment.calls.end_run(entry, true);
  moment.machine.jump(entry);
  recording_.edit(std::move(moment));
  debugger_.catch_up();
  show_place();
}

}  // namespace lc2::debugger
