#include "match/inspector.hpp"

#include <fmt/format.h>

namespace ttt::server {
namespace {

// Traced instructions are slower, so this takes about as long as a match's own slice.
constexpr std::uint64_t kSliceInstructions = 5'000;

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

Inspector::Inspector(const MatchRecord& record)
    : labels_(labels_of(*record.game)),
      boot_{GameMachine(*record.game, record.seed), lc2::CallStack(record.game->image->start())},
      reached_(boot_) {}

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

void Inspector::run_slice(const MatchState& match, Outbox& outbox) {
  const Inspect& request = requests_.front();
  if (reached_.step > request.step) reached_ = boot_;
  if (reached_.step < request.step) return advance(match);
  if (!watch(request)) return;

  v1::ServerFrame frame;
  frame.mutable_trace()->Swap(&trace_);
  outbox.answer(request.reply_to, frame);
  requests_.pop_front();
  watched_.reset();
  routines_.clear();
  executed_ = 0;
}

void Inspector::advance(const MatchState& match) {
  const auto follow = [this](const lc2::Executed& executed) { reached_.calls.follow(executed); };
  if (reached_.machine.run(kSliceInstructions, follow)) {
    reached_.machine.press(match.key_of_step(++reached_.step));
  }
}

// Returns whether the answer is complete.
bool Inspector::watch(const Inspect& request) {
  const bool wants_outline = request.first == 0;
  if (!watched_) {
    watched_ = reached_;
    trace_.set_step(request.step);
    trace_.set_first(request.first);
    if (wants_outline) describe(watched_->machine.registers(), *trace_.mutable_before());
  }
  const auto record = [&](const lc2::Executed& executed) {
    const lc2::CallStack::Place place = watched_->calls.follow(executed);
    if (wants_outline) count(place);
    if (executed_++ >= request.first && trace_.instructions_size() < kMostListed) {
      list(executed, place);
    }
  };
  const bool is_over = watched_->machine.run(kSliceInstructions, record).has_value();
  if (!wants_outline) return is_over || trace_.instructions_size() == kMostListed;
  trace_.set_total(executed_);
  describe(watched_->machine.registers(), *trace_.mutable_after());
  return is_over;
}

void Inspector::count(const lc2::CallStack::Place& place) {
  auto known = routines_.find(place.routine);
  if (known == routines_.end()) {
    if (trace_.routines_size() == kMostListed) return;
    known = routines_.emplace(place.routine, trace_.add_routines()).first;
    known->second->set_name(name_of_routine(place.routine));
    known->second->set_first(executed_);
    known->second->set_depth(static_cast<std::uint32_t>(place.depth));
  }
  v1::Routine& routine = *known->second;
  routine.set_instructions(routine.instructions() + 1);
  if (place.is_entry) routine.set_calls(routine.calls() + 1);
}

void Inspector::list(const lc2::Executed& executed, const lc2::CallStack::Place& place) {
  v1::Executed& out = *trace_.add_instructions();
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
