#include "lc2/machine.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "interpreter.hpp"
#include "workspace.hpp"

namespace lc2 {

Machine::Machine(std::shared_ptr<const Image> image) : image_(std::move(image)) {
  processor_.registers.pc = image_->start();
}

Stop Machine::run(Budget budget, std::string& display, const Tracer& tracer) {
  return run(budget, display, tracer, nullptr);
}

Stop Machine::run(Budget budget, std::string& display, CallStack& calls) {
  return run(budget, display, {}, &calls);
}

Stop Machine::run(Budget budget, std::string& display, const Tracer& tracer, CallStack* calls) {
  Workspace& memory = Workspace::for_image(image_);
  memory.lay_over(changes_);
  const Stop stop = interpret(processor_, memory, budget, display, tracer, calls);
  memory.collect(changes_);
  return stop;
}

void Machine::press(char key) {
  Keyboard& keyboard = processor_.keyboard;
  if (!keyboard.wants_key) throw std::logic_error("the machine has not asked for a key");
  keyboard.key = static_cast<std::uint8_t>(key);
  keyboard.has_key = true;
  keyboard.wants_key = false;
}

Word Machine::peek(Word address) const {
  const auto change = std::ranges::find(changes_, address, &ChangedWord::address);
  return change != changes_.end() ? change->value : image_->words()[address];
}

void Machine::poke(Word address, Word value) {
  std::erase_if(changes_, [&](ChangedWord change) { return change.address == address; });
  changes_.push_back({address, value});
}

void Machine::jump(Word pc) {
  processor_.registers.pc = pc;
  processor_.control = Processor().control;
  processor_.keyboard.wants_key = false;
  processor_.keyboard.interrupt_due_at = processor_.instructions + kInstructionsBeforeInterrupt;
}

bool Machine::operator==(const Machine& other) const {
  const auto memory_of = [](const Machine& machine) {
    std::vector<Word> words(machine.image_->words().begin(), machine.image_->words().end());
    for (const auto [address, value] : machine.changes_) words[address] = value;
    return words;
  };
  return processor_ == other.processor_ && memory_of(*this) == memory_of(other);
}

}  // namespace lc2
