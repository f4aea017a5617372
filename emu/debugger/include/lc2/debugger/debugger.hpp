// Moves through a history in either direction. It does no I/O, and works in slices, so a terminal
// can interrupt it and a server can share its time.
//
//   debugger.begin(Motion::kContinue, Direction::kBackward);
//   while (!(stop = debugger.work(1'000'000, printed))) {}
//
// Forward, the machine runs under a probe. Backward, a scout runs from the checkpoint before to
// find the last place where it would have stopped, and if there is none, from the one before that:
//
//   checkpoint        checkpoint        checkpoint    now
//       |------------------|---x-----x------|----------|
//                          2 ─────────────> 1 ────────>
#pragma once

#include <functional>
#include <map>

#include "lc2/debugger/history.hpp"
#include "lc2/debugger/loop_finder.hpp"
#include "lc2/probe.hpp"

namespace lc2::debugger {

enum class Direction : std::uint8_t { kForward, kBackward };

enum class Motion : std::uint8_t {
  kContinue,
  kStep,    // One instruction.
  kNext,    // The same, with a whole call counted as one.
  kFinish,  // To just after the present subroutine's return, or back to its call.
};

struct Breakpoint {
  Word address = 0;
  // A watch stops after a store there. Going backward it stops before it, at the instruction that
  // did it.
  bool is_watch = false;
  std::function<bool(const Sight&)> condition;  // May be empty.
};

struct Pause {
  enum class Cause : std::uint8_t {
    kArrived,
    kBreakpoint,
    kBeginning,
    kEnd,
    kWantsKey,
    kHalted,
    kStuck
  };

  Cause cause = Cause::kArrived;
  int breakpoint = 0;
  Word before = 0;  // The word, if that is a watch.
  Word after = 0;
};

bool is_call(Instruction instruction);

class Debugger {
 public:
  // `history` must outlive it.
  explicit Debugger(History& history);

  const Moment& now() const { return now_; }
  // For after the history has been given keys, or an edit here or later.
  void catch_up();
  // Goes to the start of a history that may be all new, and gives any breakpoint that is there.
  std::optional<Pause> restart();

  std::map<int, Breakpoint> breakpoints;  // By number. Change them only between motions.

  // Each replaces any motion that is under way. The last two pass over breakpoints.
  void begin(Motion motion, Direction direction);
  void go_to(Position position);
  // To the instruction that printed the display's byte at `offset`, which must come after `from`.
  void go_to_output(std::uint64_t offset, Position from);

  // Runs about that many, and adds to `printed` what is printed on the way forward. It returns
  // nothing while there is more to do.
  std::optional<Pause> work(std::uint64_t instructions, std::string& printed);
  // The instructions run so far, with the overhead of each run.
  std::uint64_t effort() const { return effort_; }

 private:
  enum class Leg : std::uint8_t { kSeeking, kRunning, kScouting };

  struct Hit {
    Position position;
    Pause pause;
  };

  void start_leg(Leg leg, Position target);
  void aim_at_return(std::size_t depth);
  void scout_for_call(std::size_t depth);
  Moment restore(Position position) const;
  void advance(Moment& moment, Position until, const Probe& probe, std::string* printed);
  Probe probe_for(Moment& moment, Direction direction);
  std::optional<Pause> breakpoint_at(const Sight& sight) const;
  bool stops_at(const Sight& sight, const CallStack& calls);
  void note_for_going_back(const Sight& sight, CallStack& calls);
  std::optional<Pause> why_it_cannot_go_on() const;

  std::optional<Pause> seek(std::uint64_t instructions);
  std::optional<Pause> run(std::uint64_t instructions, std::string& printed);
  void scout(std::uint64_t instructions);

  History& history_;
  Moment now_;
  std::optional<Moment> nearby_;  // A little before now, so that stepping back again is quick.
  std::uint64_t effort_ = 0;

  // The motion under way.
  Leg leg_ = Leg::kSeeking;
  Position target_ = 0;
  std::optional<std::uint64_t> output_wanted_;
  std::optional<Hit> hit_;
  std::vector<Word> goal_addresses_;
  std::size_t goal_depth_ = 0;
  std::optional<std::size_t> back_out_to_;  // Once there, to go on back until no deeper than this.
  std::optional<LoopFinder> loop_finder_;
  std::optional<Moment> scout_;
  Position segment_start_ = 0;
  Position segment_end_ = 0;
  Position lowest_ = 0;
};

}  // namespace lc2::debugger
