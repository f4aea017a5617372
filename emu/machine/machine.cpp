#include "lc2/machine.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "interpreter.hpp"
#include "workspace.hpp"

namespace lc2 {
namespace {

constexpr std::uint64_t kEffortOfByte = 2;

}  // namespace

Machine::Machine(std::shared_ptr<const Image> image) : image_(std::move(image)) {
  processor_.registers.pc = image_->start();
}

Stop Machine::run(Budget budget, std::string& display, const Tracer& tracer) {
  return run(budget, display, Observers{.tracer = tracer ? &tracer : nullptr});
}

Stop Machine::run(Budget budget, std::string& display, CallStack& calls) {
  return run(budget, display, Observers{.calls = &calls});
}

Stop Machine::run(Budget budget, std::string& display, const Probe& probe, CallStack* calls) {
  return run(budget, display, Observers{.calls = calls, .probe = &probe});
}

Stop Machine::run(Budget budget, std::string& display, const Observers& observers) {
  Workspace& memory = Workspace::for_image(image_);
  memory.lay_over(changes_);
  memory.set_probe(observers.probe);
  const std::uint64_t instructions_before = instructions();
  const std::size_t bytes_before = display.size();
  const Stop stop = interpret(processor_, memory, budget, display, observers);
  memory.collect(changes_);
  effort_ += instructions() - instructions_before + memory.extra_effort() + overhead() +
             kEffortOfByte * (display.size() - bytes_before);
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

std::vector<Word> Machine::peek(Word first, std::size_t count) const {
  const auto original = image_->words().subspan(first, std::min(count, kMemoryWords - first));
  std::vector<Word> words(original.begin(), original.end());
  for (const auto [address, value] : changes_) {
    if (const auto at = static_cast<Word>(address - first); at < words.size()) words[at] = value;
  }
  return words;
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
  return processor_ == other.processor_ && peek(0, kMemoryWords) == other.peek(0, kMemoryWords);
}

}  // namespace lc2
