// Inspect: the instructions of one step.
#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/format.h>

#include "lc2/assembler.hpp"
#include "lc2/disassembler.hpp"
#include "lc2/programs.hpp"
#include "match/inquiry.hpp"

namespace ttt::server {
namespace {

constexpr std::uint64_t kPlainSlice = Inquiry::kSlice / price::kInstruction;
constexpr std::uint64_t kTracedSlice = Inquiry::kSlice / price::kTracedInstruction;
constexpr int kMostListed = 100;
constexpr std::size_t kLongestLine = 80;

struct BundledProgram {
  lc2::Program program;
  std::vector<v1::SourceLine> lines;  // One for each word.
};

// With runs of spaces made one.
std::vector<std::string> short_lines_of(const std::string& text) {
  const auto are_spaces = [](char one, char next) { return one == ' ' && next == ' '; };
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    line.erase(0, line.find_first_not_of(' '));
    line.erase(std::ranges::unique(line, are_spaces).begin(), line.end());
    lines.push_back(line.substr(0, kLongestLine));
  }
  return lines;
}

BundledProgram with_lines(const lc2::Assembly& assembly) {
  std::vector<std::vector<std::string>> files;
  std::ranges::transform(assembly.texts, std::back_inserter(files), short_lines_of);
  BundledProgram bundled{assembly.program};
  for (const lc2::WordSource& source : assembly.sources) {
    v1::SourceLine& line = bundled.lines.emplace_back();
    line.set_file(assembly.files[source.file]);
    line.set_number(static_cast<std::uint32_t>(source.line));
    line.set_text(files[source.file].at(source.line - 1));
  }
  return bundled;
}

// Null unless it is a trap routine or a bundled game. They are assembled once, when first needed.
const BundledProgram* find_bundled(const lc2::Program& program) {
  static const std::vector<BundledProgram> all = [] {
    std::vector<BundledProgram> programs;
    for (const auto& [name, text] : lc2::bundled_sources()) {
      const lc2::Assembly assembly =
          lc2::assemble(text, name, lc2::bundled_sources(), lc2::Reach::kLibrary);
      // A file that is only for including does not assemble alone.
      if (!assembly.has_errors()) programs.push_back(with_lines(assembly));
    }
    return programs;
  }();
  const auto found = std::ranges::find(all, program, &BundledProgram::program);
  return found == all.end() ? nullptr : &*found;
}

void describe(const lc2::Registers& registers, v1::Registers& out) {
  out.mutable_r()->Assign(registers.r.begin(), registers.r.end());
  out.set_pc(registers.pc);
  out.set_condition(registers.condition);
}

class Tracing final : public Inquiry {
 public:
  Tracing(const v1::Inspect& request, const MatchState& match) : match_(match) {
    trace_.set_step(request.step());
    trace_.set_first(request.first());
  }

  std::optional<v1::ServerFrame> work(Cost& cost) override {
    if (!machine_) start();
    if (step_ < trace_.step()) {
      cost += advance();
      return std::nullopt;
    }
    const bool is_skipping = executed_ < trace_.first();
    const std::uint32_t before = executed_;
    const std::uint64_t effort_before = effort();
    const bool is_complete = is_skipping ? skip() : watch();
    cost += price::of(effort() - effort_before, price::kInstruction);
    if (!is_skipping) cost += price::of(executed_ - before, price::kTracedInstruction);
    if (!is_complete) return std::nullopt;
    v1::ServerFrame frame;
    frame.mutable_trace()->Swap(&trace_);
    return frame;
  }

 private:
  std::uint64_t effort() const { return machine_->machine().effort(); }

  void start() {
    const MatchState::Checkpoint* checkpoint = match_.checkpoint_before(trace_.step());
    machine_.emplace(checkpoint != nullptr ? checkpoint->machine : GameMachine(*match_.record()));
    if (checkpoint == nullptr) return;
    step_ = checkpoint->steps_done;
    machine_->press(match_.key_of_step(step_));
  }

  // Towards the start of the step in question.
  Cost advance() {
    Cost cost{};
    while (cost < kSlice && step_ < trace_.step()) {
      const std::uint64_t before = effort();
      if (machine_->run(kPlainSlice)) machine_->press(match_.key_of_step(++step_));
      cost += price::of(effort() - before, price::kInstruction);
    }
    return cost;
  }

  // Both return whether the answer is complete.
  bool skip() {
    const std::uint64_t before = machine_->instructions();
    const bool is_over =
        machine_->run(std::min<std::uint64_t>(kPlainSlice, trace_.first() - executed_)).has_value();
    executed_ += static_cast<std::uint32_t>(machine_->instructions() - before);
    return is_over;
  }

  bool watch() {
    const bool wants_outline = trace_.first() == 0;
    if (wants_outline && !trace_.has_before()) {
      describe(machine_->machine().registers(), *trace_.mutable_before());
      trace_.set_began_at(machine_->instructions());
    }
    const auto record = [&](const lc2::Executed& executed, const lc2::CallStack::Place& place) {
      if (wants_outline) count(place);
      if (trace_.instructions_size() < kMostListed) list(executed, place);
      ++executed_;
    };
    const bool is_over =
        machine_->trace(wants_outline ? kTracedSlice : kMostListed, record).has_value();
    if (!wants_outline) return true;
    trace_.set_total(executed_);
    describe(machine_->machine().registers(), *trace_.mutable_after());
    return is_over;
  }

  void count(const lc2::CallStack::Place& place) {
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

  void list(const lc2::Executed& executed, const lc2::CallStack::Place& place) {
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
    locate(executed.address, out);
  }

  // Assembling an upload again would take far longer than a slice, so it gets only a place.
  void locate(lc2::Word address, v1::Executed& out) {
    const GameSource& source = match_.record()->game->source;
    const auto layer = std::find_if(source.programs.rbegin(), source.programs.rend(),
                                    [&](const lc2::Program& each) { return each.holds(address); });
    if (layer == source.programs.rend()) return;
    if (layer == source.programs.rbegin() && !source.files.empty())
      return out.set_place(place_of(address, layer->origin));
    const auto [known, is_new] = bundled_layers_.try_emplace(&*layer);
    if (is_new) known->second = find_bundled(*layer);
    if (known->second != nullptr)
      *out.mutable_line() = known->second->lines[static_cast<std::size_t>(address - layer->origin)];
  }

  std::string place_of(lc2::Word address, lc2::Word origin) const {
    const auto after = labels_.upper_bound(address);
    if (after == labels_.begin() || std::prev(after)->first < origin)
      return fmt::format("+{}", address - origin);
    return fmt::format("{}+{}", std::prev(after)->second, address - std::prev(after)->first);
  }

  std::string name_of_routine(lc2::Word address) const {
    const auto label = labels_.find(address);
    return label != labels_.end() ? label->second : fmt::format("x{:04X}", address);
  }

  const MatchState& match_;
  const lc2::LabelsByAddress& labels_ = match_.record()->game->labels;
  std::optional<GameMachine> machine_;
  std::uint32_t step_ = 0;
  std::uint32_t executed_ = 0;  // Of the step in question.
  v1::Trace trace_;
  std::map<lc2::Word, v1::Routine*> routines_;
  std::map<const lc2::Program*, const BundledProgram*> bundled_layers_;
};

}  // namespace

InquiryOrRefusal inquire(const v1::Inspect& request, const MatchState& match) {
  if (request.step() >= match.steps_shown())
    return Refusal{v1::ERROR_CODE_BAD_REQUEST, "the match has no such step yet"};
  return std::make_unique<Tracing>(request, match);
}

}  // namespace ttt::server
