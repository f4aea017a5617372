#include "lc2/debugger/debugger.hpp"

#include <algorithm>
#include <utility>

namespace lc2::debugger {
namespace {

using Cause = Pause::Cause;

constexpr Position kNearby = 20'000;
constexpr std::size_t kMostPrintedInASlice = 64 << 10;

// A probe is not shown where a run begins.
void look_where_it_stands(const Machine& machine, const Probe& probe) {
  if (std::ranges::count(probe.reached, machine.registers().pc) == 0) return;
  const std::vector<Word> memory = machine.peek(0, kMemoryWords);
  probe.should_stop({machine.processor(), memory});
}

void note_printed(Moment& moment, std::string_view printed) {
  moment.bytes_printed += printed.size();
  moment.display += printed.substr(printed.size() - std::min(printed.size(), Moment::kDisplayKept));
  moment.display.erase(
      0, moment.display.size() - std::min(moment.display.size(), Moment::kDisplayKept));
}

}  // namespace

bool is_call(Instruction instruction) {
  const Opcode opcode = instruction.opcode();
  return opcode == Opcode::kTrap ||
         ((opcode == Opcode::kJsr || opcode == Opcode::kJsrr) && instruction.links());
}

Debugger::Debugger(History& history) : history_(history), now_(history.checkpoint(0)) {
  advance(now_, 0, {}, nullptr);
}

void Debugger::catch_up() {
  nearby_.reset();
  Moment edited = history_.checkpoint(now_.position());
  if (edited.position() == now_.position()) now_ = std::move(edited);
  advance(now_, now_.position(), {}, nullptr);
}

std::optional<Pause> Debugger::restart() {
  now_ = history_.checkpoint(0);
  catch_up();
  start_leg(Leg::kRunning, 0);
  look_where_it_stands(now_.machine, probe_for(now_, Direction::kForward));
  return hit_ ? std::optional(hit_->pause) : std::nullopt;
}

void Debugger::start_leg(Leg leg, Position target) {
  leg_ = leg;
  target_ = target;
  hit_.reset();
  scout_.reset();
  loop_finder_.reset();
  output_wanted_.reset();
  back_out_to_.reset();
  goal_addresses_.clear();
  segment_end_ = now_.position();
}

void Debugger::begin(Motion motion, Direction direction) {
  const Position position = now_.position();
  const std::size_t depth = now_.calls.depth();
  if (direction == Direction::kBackward) {
    const bool is_short = motion == Motion::kStep || motion == Motion::kNext;
    start_leg(Leg::kScouting, 0);
    lowest_ = is_short && position > 0 ? position - 1 : 0;
    if (motion == Motion::kNext) back_out_to_ = depth;
    if (motion == Motion::kFinish && depth > 0) scout_for_call(depth);
    return;
  }
  const Word pc = now_.machine.registers().pc;
  const bool passes_call = motion == Motion::kNext && is_call({now_.machine.peek(pc)});
  const bool is_short = motion == Motion::kStep || (motion == Motion::kNext && !passes_call);
  start_leg(Leg::kRunning, is_short ? position + 1 : kNoEnd);
  if (passes_call) {
    aim_at_return(depth);
    goal_addresses_.push_back(static_cast<Word>(pc + 1));
  }
  if (motion == Motion::kFinish && depth > 0) aim_at_return(depth - 1);
  if (!is_short && history_.end() == kNoEnd) loop_finder_.emplace(now_.machine);
}

// A subroutine may return past its caller, so any return address will do.
void Debugger::aim_at_return(std::size_t depth) {
  goal_depth_ = depth;
  for (const CallStack::Frame& frame : std::span(now_.calls.frames()).subspan(1))
    goal_addresses_.push_back(frame.return_address);
}

void Debugger::scout_for_call(std::size_t depth) {
  start_leg(Leg::kScouting, 0);
  lowest_ = 0;
  goal_depth_ = depth;
  goal_addresses_ = {now_.calls.frames()[depth].routine};
}

void Debugger::go_to(Position position) {
  start_leg(Leg::kSeeking, std::min(position, history_.end()));
}

void Debugger::go_to_output(std::uint64_t offset, Position from) {
  now_ = restore(from);
  start_leg(Leg::kSeeking, history_.end());
  output_wanted_ = offset + 1;
}

std::optional<Pause> Debugger::work(std::uint64_t instructions, std::string& printed) {
  if (leg_ == Leg::kRunning) return run(instructions, printed);
  if (leg_ == Leg::kSeeking) return seek(instructions);
  scout(instructions);
  return std::nullopt;
}

Moment Debugger::restore(Position position) const {
  Moment kept = history_.checkpoint(position);
  const bool is_nearer =
      nearby_ && nearby_->position() <= position && nearby_->position() > kept.position();
  return is_nearer ? *nearby_ : kept;
}

// It stops early for the probe, after much output, many keys or many slow instructions, or where
// the machine or the history does.
void Debugger::advance(Moment& moment, Position until, const Probe& probe, std::string* printed) {
  until = std::min(until, history_.end());
  const std::uint64_t last_byte =
      output_wanted_.value_or(moment.bytes_printed + kMostPrintedInASlice);
  const Position start = moment.position();
  const std::uint64_t effort_before = effort_;
  // Slow instructions shorten a slice, but never to less than is worth starting.
  const std::uint64_t most_effort = std::max<std::uint64_t>(2 * (until - start), 50'000);
  for (std::string display;; display.clear()) {
    const Position from = moment.position();
    const std::optional<char> key =
        moment.machine.wants_key() ? history_.key(moment.keys_taken) : std::nullopt;
    if (key) {
      moment.machine.press(*key);
      ++moment.keys_taken;
      moment.last_key_at = from;
      effort_ += moment.machine.overhead();
      // Many short steps take far longer than their instructions.
      if (from > start && effort_ - effort_before > until - start) until = from;
    }
    // A run of no instructions still takes an interrupt that is due.
    const bool is_there =
        from >= until || moment.bytes_printed >= last_byte || (leg_ == Leg::kRunning && hit_);
    const Position visit = history_.next_visit(from);
    const std::uint64_t machine_effort = moment.machine.effort();
    moment.machine.run({is_there ? 0 : std::min(until, visit) - from,
                        is_there ? 0 : last_byte - moment.bytes_printed, most_effort},
                       display, probe, &moment.calls);
    moment.calls.begin_run(moment.machine.registers().pc);
    effort_ += moment.machine.effort() - machine_effort - moment.machine.overhead();
    if (effort_ - effort_before > most_effort) until = moment.position();
    note_printed(moment, display);
    if (printed != nullptr) *printed += display;
    if (moment.position() == visit) history_.visit(moment);
    if (moment.position() == from && !key &&
        !(moment.machine.wants_key() && history_.key(moment.keys_taken)))
      return;
  }
}

std::optional<Pause> Debugger::breakpoint_at(const Sight& sight) const {
  const Word address =
      sight.overwritten ? sight.overwritten->address : sight.processor.registers.pc;
  for (const auto& [number, each] : breakpoints) {
    if (each.address == address && each.is_watch == sight.overwritten.has_value() &&
        (!each.condition || each.condition(sight))) {
      return Pause{Cause::kBreakpoint, number, sight.overwritten.value_or(ChangedWord()).value,
                   sight.memory[address]};
    }
  }
  return std::nullopt;
}

bool Debugger::stops_at(const Sight& sight, const CallStack& calls) {
  std::optional<Pause> pause = breakpoint_at(sight);
  if (!pause && !sight.overwritten && !goal_addresses_.empty() && calls.depth() <= goal_depth_)
    pause.emplace();
  if (pause && !hit_) hit_ = {sight.processor.instructions, *pause};
  return pause.has_value();
}

void Debugger::note_for_going_back(const Sight& sight, CallStack& calls) {
  const auto consider = [this](Position position, const Pause& pause) {
    if (position >= lowest_ && position < now_.position() && (!hit_ || position >= hit_->position))
      hit_ = {position, pause};
  };
  const Position position = sight.processor.instructions;
  effort_ += 1 + breakpoints.size() / 4;
  if (!sight.overwritten && !goal_addresses_.empty()) {
    calls.begin_run(sight.processor.registers.pc);
    if (calls.is_at_entry() && calls.depth() == goal_depth_) consider(position - 1, {});
  }
  if (const auto pause = breakpoint_at(sight))
    consider(position - (sight.overwritten ? 1 : 0), *pause);
}

Probe Debugger::probe_for(Moment& moment, Direction direction) {
  Probe probe{.reached = goal_addresses_};
  for (const auto& [number, each] : breakpoints)
    (each.is_watch ? probe.stored : probe.reached).push_back(each.address);
  probe.should_stop = [this, direction, &calls = moment.calls](const Sight& sight) {
    if (direction == Direction::kForward) return stops_at(sight, calls);
    note_for_going_back(sight, calls);
    return false;
  };
  return probe;
}

std::optional<Pause> Debugger::why_it_cannot_go_on() const {
  if (now_.machine.has_halted()) return Pause{Cause::kHalted};
  if (now_.position() >= history_.end()) return Pause{Cause::kEnd};
  if (now_.machine.wants_key()) return Pause{Cause::kWantsKey};
  return std::nullopt;
}

std::optional<Pause> Debugger::run(std::uint64_t instructions, std::string& printed) {
  const Position from = now_.position();
  const std::uint64_t printed_before = now_.bytes_printed;
  if (loop_finder_) instructions = std::min(instructions, loop_finder_->slice(now_.machine));
  advance(now_, from + std::min(instructions, target_ - from), probe_for(now_, Direction::kForward),
          &printed);
  if (hit_) return hit_->pause;
  if (const std::optional<Pause> pause = why_it_cannot_go_on()) return pause;
  if (now_.position() == target_) return Pause{};
  const bool is_stuck =
      loop_finder_ && now_.bytes_printed == printed_before && loop_finder_->is_stuck(now_.machine);
  return is_stuck ? std::optional(Pause{Cause::kStuck}) : std::nullopt;
}

void Debugger::scout(std::uint64_t instructions) {
  if (!scout_) {
    if (segment_end_ <= lowest_) {
      const bool is_one_step = lowest_ + 1 == now_.position();
      hit_ = {lowest_, {is_one_step && lowest_ > 0 ? Cause::kArrived : Cause::kBeginning}};
    } else {
      scout_ = restore(segment_end_ - 1);
      advance(*scout_, scout_->position(), {}, nullptr);
      segment_start_ = scout_->position();
      look_where_it_stands(scout_->machine, probe_for(*scout_, Direction::kBackward));
    }
  }
  if (scout_) {
    const Position from = scout_->position();
    advance(*scout_, from + std::min(instructions, segment_end_ - from),
            probe_for(*scout_, Direction::kBackward), nullptr);
    if (scout_->position() < segment_end_ && scout_->position() > from) return;
    scout_.reset();
    segment_end_ = segment_start_;
  }
  if (!hit_) return;
  leg_ = Leg::kSeeking;
  target_ = hit_->position;
}

std::optional<Pause> Debugger::seek(std::uint64_t instructions) {
  if (!output_wanted_) {
    Moment kept = restore(target_);
    if (now_.position() > target_ || kept.position() > now_.position()) now_ = std::move(kept);
  }
  const Position from = now_.position();
  const Position pause_at = target_ - from > kNearby ? target_ - kNearby : target_;
  advance(now_, from + std::min(instructions, pause_at - from), {}, nullptr);
  if (now_.position() + kNearby == target_) nearby_ = now_;

  if (output_wanted_ && now_.bytes_printed >= *output_wanted_) {
    go_to(now_.position() - 1);
    return std::nullopt;
  }
  if (now_.position() < target_) return why_it_cannot_go_on();
  if (output_wanted_) return Pause{Cause::kEnd};
  const Pause pause = hit_ ? hit_->pause : Pause();
  if (pause.cause != Cause::kArrived || !back_out_to_ || now_.calls.depth() <= *back_out_to_)
    return pause;
  scout_for_call(*back_out_to_ + 1);
  return std::nullopt;
}

}  // namespace lc2::debugger
