#include "views.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lc2/debugger/debugger.hpp"
#include "lc2/text.hpp"

namespace lc2::debugger {
namespace {

constexpr std::size_t kLinesListed = 10;

std::string source_line(SourceMap::Line line) {
  constexpr std::size_t kLongest = 200;
  constexpr std::size_t kTabColumns = 8;
  std::string text;
  for (const char byte : std::string_view(line.file->lines[line.number - 1]).substr(0, kLongest))
    text.append(byte == '\t' ? kTabColumns - text.size() % kTabColumns : 1,
                byte == '\t' ? ' ' : byte);
  return fmt::format("{:<5} {}\n", line.number, printable(text));
}

std::string word_line(Word address, const Machine& machine, const SourceMap& source) {
  const auto label = source.labels().find(address);
  return fmt::format("x{:04X} {:<15} {}\n", address,
                     label == source.labels().end() ? "" : label->second,
                     disassemble(machine.peek(address), address, source.labels()));
}

}  // namespace

std::string describe_address(Word address, const SourceMap& source) {
  const auto line = source.line_of(address);
  return line ? fmt::format("x{:04X}, {}:{}", address, printable(line->file->name), line->number)
              : fmt::format("x{:04X}", address);
}

std::string describe_place(const Moment& moment, const SourceMap& source) {
  const Word pc = moment.machine.registers().pc;
  const auto line = source.line_of(pc);
  return fmt::format("In {} at {} (instruction {})\n{}",
                     source.name_of(moment.calls.frames().back().routine),
                     describe_address(pc, source), moment.position(),
                     line ? source_line(*line) : word_line(pc, moment.machine, source));
}

std::string describe_calls(const Moment& moment, const SourceMap& source) {
  const auto& frames = moment.calls.frames();
  std::string text;
  Word address = moment.machine.registers().pc;
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    text += fmt::format("#{:<2} {} at {}\n", frame - frames.rbegin(),
                        source.name_of(frame->routine), describe_address(address, source));
    // An interrupt came from no call, so the place is where it goes back to.
    const auto before = static_cast<Word>(frame->return_address - 1);
    address = is_call({moment.machine.peek(before)}) ? before : frame->return_address;
  }
  return text;
}

std::string describe_illegal_halt(const Moment& moment, const SourceMap& source) {
  const std::optional<Word> last = source.last_word_of_program();
  // The routine for such a trap calls HALT, and was itself called only if there was a trap.
  const bool has_run_off =
      last && std::ranges::none_of(moment.calls.frames(), [&](const CallStack::Frame& frame) {
        return source.name_of(frame.routine) == "TRAP_ILLEGAL";
      });
  if (!has_run_off) return "The program has halted at an illegal trap; 'backtrace' shows where.\n";
  return fmt::format(
      "The program ran on through empty memory, as it does with no HALT.\n"
      "To go back to its last word: 'break x{:04X}', then 'reverse-continue'.\n",
      *last);
}

std::string list_round(Word address, std::size_t page, const Moment& moment,
                       const SourceMap& source) {
  const Word pc = moment.machine.registers().pc;
  const auto centre = source.line_of(address);
  const std::size_t first =
      std::max<std::size_t>(centre ? centre->number : address, kLinesListed / 2) -
      (kLinesListed / 2 - 1) + page * kLinesListed;
  const std::size_t end =
      std::min(first + kLinesListed, centre ? centre->file->lines.size() + 1 : kMemoryWords);
  std::string text;
  for (std::size_t at = first; at < end; ++at) {
    if (centre) {
      const SourceMap::Line line{centre->file, at};
      text += (line == source.line_of(pc) ? "=> " : "   ") + source_line(line);
    } else {
      text += (at == pc ? "=> " : "   ") + word_line(static_cast<Word>(at), moment.machine, source);
    }
  }
  return text.empty() ? "That was the end of the file.\n" : text;
}

std::string as_text(std::string_view display) {
  std::string text(display);
  for (char& byte : text) byte = byte == '\f' ? '\n' : safe_display_byte(byte);
  return text;
}

std::string last_lines(const Moment& moment) {
  constexpr int kLines = 24;
  const std::string_view display =
      std::string_view(moment.display).substr(moment.display.rfind('\f') + 1);
  std::size_t start = display.size();
  for (int lines = 0; start > 0 && (display[start - 1] != '\n' || ++lines < kLines);) --start;
  return display.empty() ? "The display is empty.\n"
                         : as_text(display.substr(start)) + (display.ends_with('\n') ? "" : "\n");
}

}  // namespace lc2::debugger
