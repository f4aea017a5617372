#include "match/inspector.hpp"

#include <fmt/format.h>

namespace ttt::server {
namespace {

// Each takes about as long as a match's own slice.
constexpr Cost kSlice{100'000};
constexpr std::uint64_t kPlainSlice = kSlice / price::kInstruction;
constexpr std::uint64_t kTracedSlice = kSlice / price::kTracedInstruction;

constexpr std::size_t kMostRequestsWaiting = 64;
constexpr int kMostListed = 100;
constexpr std::size_t kLongestLabel = 32;

void describe(const lc2::Registers& registers, v1::Registers& out) {
  out.mutable_r()->Assign(registers.r.begin(), registers.r.end());
  out.set_pc(registers.pc);
  out.set_condition(registers.condition);
}

lc2::LabelsByAddress labels_of(const Game& game) {
  lc2::LabelsByAddress labels;
  for (const lc2::Program& program : game.source.programs) {
    for (const auto& [address, name] : lc2::labels_by_address(program.symbols)) {
      labels[address] = name.substr(0, kLongestLabel);
    }
  }
  return labels;
}

}  // namespace

Inspector::Inspector(const Game& game) : labels_(labels_of(game)) {}

void Inspector::ask(const v1::Inspect& request, const ReplyTo& reply_to, const MatchState& match,
                    Outbox& outbox) {
  if (request.step() >= match.steps_shown()) {
    outbox.refuse_request(reply_to, {v1::ERROR_CODE_BAD_REQUEST, "the match has no such step yet"});
  } else if (requests_.size() >= kMostRequestsWaiting) {
    outbox.refuse_request(reply_to, {v1::ERROR_CODE_BUSY});
  } else {
    requests_.push_back({reply_to, request.step(), request.first()});
  }
}

void Inspector::forget(const ReplyTo& viewer, Outbox& outbox) {
  if (requests_.front().reply_to == viewer) replay_.reset();
  std::erase_if(requests_, [&](const Inspect& each) {
    // The refusal is not shown, but hands back the room that was held for the answer.
    if (each.reply_to == viewer)
      outbox.refuse_request(each.reply_to, {v1::ERROR_CODE_UNKNOWN_CHANNEL});
    return each.reply_to == viewer;
  });
}

void Inspector::run_slice(const MatchState& match, Outbox& outbox) {
  const Inspect& request = requests_.front();
  if (!replay_) start(request, match);
  if (replay_->step < request.step) return outbox.charge(request.reply_to, advance(request, match));
  const bool is_skipping = replay_->executed < request.first;
  const std::uint32_t before = replay_->executed;
  const bool is_complete = is_skipping ? skip(request) : watch(request);
  outbox.charge(request.reply_to,
                price::of(replay_->executed - before,
                          is_skipping ? price::kInstruction : price::kTracedInstruction));
  if (!is_complete) return;

  v1::ServerFrame frame;
  frame.mutable_trace()->Swap(&replay_->trace);
  outbox.answer(request.reply_to, frame);
  requests_.pop_front();
  replay_.reset();
}

void Inspector::start(const Inspect& request, const MatchState& match) {
  if (const MatchState::Checkpoint* checkpoint = match.checkpoint_before(request.step)) {
    replay_.emplace(Replay{checkpoint->machine, checkpoint->steps_done});
    replay_->machine.press(match.key_of_step(replay_->step));
  } else {
    replay_.emplace(Replay{GameMachine(*match.record()->game, match.record()->seed)});
  }
  replay_->trace.set_step(request.step);
  replay_->trace.set_first(request.first);
}

// Towards the start of the step in question.
Cost Inspector::advance(const Inspect& request, const MatchState& match) {
  GameMachine& machine = replay_->machine;
  Cost cost{};
  while (cost < kSlice && replay_->step < request.step) {
    const std::uint64_t before = machine.instructions();
    if (machine.run(kPlainSlice)) machine.press(match.key_of_step(++replay_->step));
    cost += price::kKeyLoaded + price::of(machine.instructions() - before, price::kInstruction);
  }
  return cost;
}

// Both return whether the answer is complete.
bool Inspector::skip(const Inspect& request) {
  GameMachine& machine = replay_->machine;
  const std::uint64_t before = machine.instructions();
  const bool is_over =
      machine.run(std::min<std::uint64_t>(kPlainSlice, request.first - replay_->executed))
          .has_value();
  replay_->executed += static_cast<std::uint32_t>(machine.instructions() - before);
  return is_over;
}

bool Inspector::watch(const Inspect& request) {
  GameMachine& machine = replay_->machine;
  v1::Trace& trace = replay_->trace;
  const bool wants_outline = request.first == 0;
  if (wants_outline && !trace.has_before()) describe(machine.registers(), *trace.mutable_before());
  const auto record = [&](const lc2::Executed& executed, const lc2::CallStack::Place& place) {
    if (wants_outline) count(place);
    if (trace.instructions_size() < kMostListed) list(executed, place);
    ++replay_->executed;
  };
  const bool is_over =
      machine.trace(wants_outline ? kTracedSlice : kMostListed, record).has_value();
  if (!wants_outline) return true;
  trace.set_total(replay_->executed);
  describe(machine.registers(), *trace.mutable_after());
  return is_over;
}

void Inspector::count(const lc2::CallStack::Place& place) {
  auto known = replay_->routines.find(place.routine);
  if (known == replay_->routines.end()) {
    if (replay_->trace.routines_size() == kMostListed) return;
    known = replay_->routines.emplace(place.routine, replay_->trace.add_routines()).first;
    known->second->set_name(name_of_routine(place.routine));
    known->second->set_first(replay_->executed);
    known->second->set_depth(static_cast<std::uint32_t>(place.depth));
  }
  v1::Routine& routine = *known->second;
  routine.set_instructions(routine.instructions() + 1);
  if (place.is_entry) routine.set_calls(routine.calls() + 1);
}

void Inspector::list(const lc2::Executed& executed, const lc2::CallStack::Place& place) {
  v1::Executed& out = *replay_->trace.add_instructions();
  out.set_address(executed.address);
  out.set_word(executed.instruction.word);
  if (const auto label = labels_.find(executed.address); label != labels_.end()) {
    out.set_label(label->second);
  }
  out.set_statement(lc2::disassemble(executed.instruction.word, executed.address, labels_));
  out.set_routine(name_of_routine(place.routine));
  out.set_depth(static_cast<std::uint32_t>(place.depth));
  describe(executed.registers, *out.mutable_after());
}

std::string Inspector::name_of_routine(lc2::Word address) const {
  const auto label = labels_.find(address);
  return label != labels_.end() ? label->second : fmt::format("x{:04X}", address);
}

}  // namespace ttt::server
