#include "run.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <optional>
#include <random>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lc2/debugger/loop_finder.hpp"
#include "lc2/files.hpp"
#include "lc2/key_decoder.hpp"
#include "lc2/machine.hpp"
#include "lc2/programs.hpp"
#include "lc2/raw_terminal.hpp"
#include "lc2/text.hpp"

namespace lc2::cli {
namespace {

enum class Ending : std::uint8_t { kHalted, kIllegalTrap, kOutOfInput, kInstructionLimit, kStuck };

int exit_code_for(Ending ending) {
  constexpr std::array kCodes{0, 1, 3, 4, 4};
  return kCodes[static_cast<std::size_t>(ending)];
}

// The display is flushed between slices, a few milliseconds apart.
constexpr std::size_t kMostBytesInASlice = 65536;

class Console {
 public:
  Console() {
    if (isatty(STDIN_FILENO) != 0) raw_.emplace(RawTerminal::Screen::kShared);
  }

  void show(std::string_view display) const {
    write_all(STDOUT_FILENO, shows_on_terminal_ ? display_for_terminal(display) : display,
              "the display");
  }

  std::optional<char> next_key() {
    constexpr char kEndOfInput = '\x04';  // Ctrl-D
    while (keys_.empty()) {
      if (!read_keys()) return std::nullopt;
    }
    const char key = keys_.front();
    keys_.pop_front();
    return raw_ && key == kEndOfInput ? std::nullopt : std::optional(key);
  }

 private:
  bool read_keys() {
    std::array<char, 4096> buffer{};
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot read the keyboard");
    }
    const std::string_view bytes(buffer.data(), size);
    if (!raw_) {
      keys_.assign(bytes.begin(), bytes.end());
    } else {
      for (const KeyPress& key : decoder_.decode(bytes)) {
        if (key.kind == KeyPress::Kind::kCharacter) keys_.push_back(key.character);
      }
    }
    return size > 0;
  }

  std::optional<RawTerminal> raw_;
  bool shows_on_terminal_ = isatty(STDOUT_FILENO) != 0;
  KeyDecoder decoder_;
  std::deque<char> keys_;
};

void print_trace(const Executed& executed, const LabelsByAddress& labels) {
  const auto& [address, instruction, registers] = executed;
  const auto label = labels.find(address);
  const auto flag = [&](unsigned bit, char letter) {
    return (executed.registers.condition & bit) != 0 ? letter : '-';
  };
  fmt::print(stderr, "{:04X} {:04X} {:<16} {:<28} {:04X} {}{}{}\n", address, instruction.word,
             label == labels.end() ? "" : label->second,
             disassemble(instruction.word, address, labels), fmt::join(registers.r, " "),
             flag(kNegative, 'n'), flag(kZero, 'z'), flag(kPositive, 'p'));
}

struct Range {
  Word first;
  Word last;
};

Range parse_range(const std::string& text, const debugger::SourceMap& source) try {
  const std::size_t colon = text.find(':');
  const Range range{source.address_of(text.substr(0, colon)),
                    source.address_of(text.substr(colon + 1))};
  if (range.last < range.first) throw std::invalid_argument("its end comes before its start");
  return range;
} catch (const std::invalid_argument& error) {
  throw UsageError(fmt::format("--memory {}: {}", text, error.what()));
}

class Runner {
 public:
  Runner(std::span<const Assembly> programs, const RunOptions& options)
      : programs_(programs),
        options_(options),
        machine_(boot(programs, options.seed, static_cast<Word>(std::random_device()()))) {
    for (const std::string& each : options.memory) ranges_.push_back(parse_range(each, source()));
  }

  Ending run() {
    Console console;
    for (;;) {
      std::string display;
      const Stop stop = run_slice(display);
      console.show(display);
      if (stop == Stop::kHalted)
        return has_trapped_illegally(machine_) ? Ending::kIllegalTrap : Ending::kHalted;
      if (machine_.instructions() >= options_.max_instructions) return Ending::kInstructionLimit;
      if (stop == Stop::kBudgetSpent && display.empty() && loop_finder_.is_stuck(machine_))
        return Ending::kStuck;
      if (stop != Stop::kWantsKey) continue;
      const std::optional<char> key = console.next_key();
      if (!key) return Ending::kOutOfInput;
      machine_.press(*key);
    }
  }

  void report(Ending ending) {
    const Word pc = machine_.registers().pc;
    if (ending == Ending::kOutOfInput) {
      fmt::print(stderr, "\nlc2: the program wants a key, but the input has ended (PC x{:04X})\n",
                 pc);
    } else if (ending == Ending::kInstructionLimit) {
      fmt::print(stderr, "\nlc2: stopped at the limit of {} instructions (PC x{:04X})\n",
                 options_.max_instructions, pc);
    } else if (ending == Ending::kIllegalTrap) {
      fmt::print(stderr,
                 "lc2: the program ran an illegal trap, or has no HALT; 'lc2 debug' can step back "
                 "from there\n");
    } else if (ending == Ending::kStuck) {
      fmt::print(
          stderr,
          "\nlc2: stopped in a loop at {}: the program can never again print, read or halt{}\n",
          describe_loop(pc),
          options_.dump || !ranges_.empty() ? "" : "; --dump and --memory show what it left");
    }
    if (options_.dump)
      std::fputs(debugger::describe_registers(machine_.registers()).c_str(), stderr);
    for (const auto [first, last] : ranges_)
      std::fputs(describe_memory(machine_, first, last - first + 1, source()).c_str(), stderr);
    if (options_.stats) {
      fmt::print(stderr, "{} instructions in {:.6f} s ({:.0f} million a second)\n",
                 machine_.instructions(), running_.count(),
                 static_cast<double>(machine_.instructions()) / running_.count() / 1e6);
    }
  }

 private:
  // Most runs never need it.
  const debugger::SourceMap& source() {
    if (!source_) describe_all(programs_, source_.emplace());
    return *source_;
  }

  std::string describe_loop(Word pc) {
    std::string where = fmt::format("x{:04X}", pc);
    if (source().labels().contains(pc)) where = fmt::format("{}, {}", source().name_of(pc), where);
    if (const auto line = source().line_of(pc))
      where += fmt::format(" ({}:{})", printable(line->file->name), line->number);
    return where;
  }

  Stop run_slice(std::string& display) {
    Budget budget{
        std::min(loop_finder_.slice(machine_), options_.max_instructions - machine_.instructions()),
        kMostBytesInASlice};
    Tracer tracer;
    if (options_.trace) {
      budget.display_bytes = 1;  // Keeps the display in step with the trace.
      tracer = [&labels = source().labels()](const Executed& executed) {
        print_trace(executed, labels);
      };
    }
    const auto start = std::chrono::steady_clock::now();
    const Stop stop = machine_.run(budget, display, tracer);
    running_ += std::chrono::steady_clock::now() - start;
    return stop;
  }

  std::span<const Assembly> programs_;
  RunOptions options_;
  Machine machine_;
  debugger::LoopFinder loop_finder_{machine_};
  std::optional<debugger::SourceMap> source_;
  std::vector<Range> ranges_;
  std::chrono::duration<double> running_{};
};

}  // namespace

Machine boot(std::span<const Assembly> programs, std::optional<std::uint64_t> seed,
             std::optional<Word> usual_seed) {
  std::vector<Program> layers(system_programs().begin(), system_programs().end());
  for (const Assembly& each : programs) layers.push_back(each.program);
  const auto seeded = std::ranges::find_if(
      layers, [](const Program& each) { return each.symbols.contains("RANDSEED"); });
  if (seeded != layers.end() && (seed || usual_seed)) {
    layers.push_back(
        {seeded->symbols.at("RANDSEED"), {seed ? static_cast<Word>(*seed) : *usual_seed}});
  } else if (seed) {
    fmt::print(stderr, "lc2: --seed has no effect: it needs a source with the label RANDSEED\n");
  }
  // An image starts at its last program, and the first one named is the one to start.
  layers.push_back({.origin = programs.front().program.origin});
  return Machine(std::make_shared<Image>(layers));
}

void describe_all(std::span<const Assembly> programs, debugger::SourceMap& source) {
  for (const Program& each : system_programs()) source.add({each});
  for (const Assembly& each : programs) source.add(each);
}

int run(std::span<const Assembly> programs, const RunOptions& options) {
  Runner runner(programs, options);
  const Ending ending = runner.run();
  runner.report(ending);
  return exit_code_for(ending);
}

}  // namespace lc2::cli
