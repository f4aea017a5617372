// A solution on the bench: running it within budgets, finding the source line behind what it did,
// and keeping the shortest example of each fault.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "lc2/board.hpp"
#include "lc2/grader.hpp"
#include "lc2/machine.hpp"
#include "reading.hpp"

namespace lc2::grader {

// A game so far.
struct Position {
  Machine machine;
  rules::Board board;
  std::string keys;
};

// A subroutine called by the grader, in the middle of a game.
struct Detour {
  std::string keys_before;
  std::uint64_t instructions_before;
  Registers registers;
  std::string keys;
};

// An instruction that was run, and how many had been before it.
struct Spot {
  Word address;
  std::uint64_t position;
};

// One run of a machine, until it stopped.
struct Run {
  Machine start;  // Kept so that it can be traced, if anything was wrong.
  std::string printed;
  Stop stop;
  std::optional<Detour> detour;
};

class Bench {
 public:
  // A subroutine that returns here halts the machine, and leaves every register as it was.
  static constexpr Word kReturnAddress = 0xFF00;

  // A move takes about 2,000 instructions, and a wait for an interrupt 100,000.
  static constexpr Budget kBudget{.instructions = 1'000'000, .display_bytes = 8 << 10};

  explicit Bench(const Assembly& solution);

  Machine boot() const { return Machine(image_); }
  Run run(Machine& machine, std::optional<Detour> detour = std::nullopt);
  // Nothing, unless it halted by returning.
  static std::optional<Registers> registers_returned(const Machine& machine);

  // It has hung so often, or run so long, that going on would take minutes.
  bool is_exhausted() const;

  // In any letter case. A label on a jump table's entry stands for what that points at.
  std::optional<Word> find_subroutine(std::string_view name) const;
  std::optional<Word> find_label(std::string_view name) const;
  bool contains(Word address) const;

  // The last instruction that changed a register, itself or through a trap.
  std::optional<Spot> blame_for_register(const Run& run, std::size_t number) const;
  // Leads the debugger there. A fault often shows far from its cause, and then no line is cited.
  void point_at(Failure& failure, const Run& run, Spot spot, bool is_the_cause) const;

  // `details` fills in the rest, and is called only if this is the shortest example yet.
  void fail(std::string_view check, std::string_view problem, const std::string& keys,
            const std::function<void(Failure&)>& details);
  void fail(std::string_view check, std::string_view problem, const std::string& keys,
            const Run& run, const Mismatch& mismatch);
  void fail_to_stop(std::string_view check, std::string_view problem, const std::string& keys,
                    const Run& run, const std::string& expected);

  // Takes a mismatch that is only of wording, or extra text. Returns false for any other.
  bool note_wording(const std::string& keys, const Run& run, const Mismatch& mismatch);
  void remark(const std::string& topic, std::string text);
  void skip(std::string_view check, std::string reason);

  Grade finish();

 private:
  struct Derailment {
    Spot spot;
    std::string how;
  };

  std::optional<SourceLine> line_at(std::optional<Word> address) const;
  std::string name_of(Word address) const;
  // The solution's last instruction before the run printed the byte at `offset`, or ended.
  Spot last_spot(const Run& run, std::optional<std::size_t> offset = {}) const;
  // Where a run first left the code's own path, if it did.
  std::optional<Derailment> find_derailment(const Run& run) const;

  const Assembly& solution_;
  std::shared_ptr<const Image> image_;
  std::map<std::pair<std::string, std::string>, Failure> failures_;
  std::map<std::string, std::string> remarks_;
  std::vector<Skipped> skipped_;
  std::uint64_t instructions_ = 0;
  std::uint64_t runs_ = 0;
  int hangs_ = 0;
  bool is_slow_and_failed_ = false;
};

}  // namespace lc2::grader
