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

#include "lc2/disassembler.hpp"
#include "lc2/files.hpp"
#include "lc2/key_decoder.hpp"
#include "lc2/machine.hpp"
#include "lc2/programs.hpp"
#include "lc2/raw_terminal.hpp"
#include "lc2/text.hpp"

namespace lc2::cli {
namespace {

constexpr int kExitHalted = 0;
constexpr int kExitOutOfInput = 3;
constexpr int kExitInstructionLimit = 4;

// The display is flushed between slices, a few milliseconds apart.
constexpr Budget kSlice{.instructions = 10'000'000, .display_bytes = 65536};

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
      for (const KeyPress key : decoder_.decode(bytes)) {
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

class Runner {
 public:
  Runner(std::span<const Program> programs, const RunOptions& options)
      : options_(options), machine_(std::make_shared<Image>(programs)) {
    for (const Program& program : programs) labels_.merge(labels_by_address(program.symbols));
  }

  int run() {
    Console console;
    for (;;) {
      std::string display;
      const Stop stop = run_slice(display);
      console.show(display);
      if (stop == Stop::kHalted) return kExitHalted;
      if (machine_.instructions() >= options_.max_instructions) return kExitInstructionLimit;
      if (stop != Stop::kWantsKey) continue;
      const std::optional<char> key = console.next_key();
      if (!key) return kExitOutOfInput;
      machine_.press(*key);
    }
  }

  void report(int exit_code) const {
    const Word pc = machine_.registers().pc;
    if (exit_code == kExitOutOfInput) {
      fmt::print(stderr, "\nlc2: the program wants a key, but the input has ended (PC x{:04X})\n",
                 pc);
    } else if (exit_code == kExitInstructionLimit) {
      fmt::print(stderr, "\nlc2: stopped at the limit of {} instructions (PC x{:04X})\n",
                 options_.max_instructions, pc);
    }
    if (options_.stats) {
      fmt::print(stderr, "{} instructions in {:.6f} s ({:.0f} million a second)\n",
                 machine_.instructions(), running_.count(),
                 static_cast<double>(machine_.instructions()) / running_.count() / 1e6);
    }
  }

 private:
  Stop run_slice(std::string& display) {
    Budget budget = kSlice;
    budget.instructions =
        std::min(budget.instructions, options_.max_instructions - machine_.instructions());
    Tracer tracer;
    if (options_.trace) {
      budget.display_bytes = 1;  // Keeps the display in step with the trace.
      tracer = [this](const Executed& executed) { print_trace(executed, labels_); };
    }
    const auto start = std::chrono::steady_clock::now();
    const Stop stop = machine_.run(budget, display, tracer);
    running_ += std::chrono::steady_clock::now() - start;
    return stop;
  }

  RunOptions options_;
  Machine machine_;
  LabelsByAddress labels_;
  std::chrono::duration<double> running_{};
};

void add_seed(std::optional<std::uint64_t> seed, std::vector<Program>& layers) {
  for (const Program& program : layers) {
    if (const auto label = program.symbols.find("RANDSEED"); label != program.symbols.end()) {
      return layers.push_back(
          {label->second, {static_cast<Word>(seed.value_or(std::random_device()()))}});
    }
  }
  if (seed) {
    fmt::print(stderr, "lc2: --seed has no effect: it needs a source with the label RANDSEED\n");
  }
}

}  // namespace

int run(std::span<const Program> programs, const RunOptions& options) {
  // An image starts at its last program, and the first one named is the one to start.
  std::vector<Program> layers(system_programs().begin(), system_programs().end());
  layers.insert(layers.end(), programs.begin(), programs.end());
  add_seed(options.seed, layers);
  layers.push_back({.origin = programs.front().origin});

  Runner runner(layers, options);
  const int exit_code = runner.run();
  runner.report(exit_code);
  return exit_code;
}

}  // namespace lc2::cli
