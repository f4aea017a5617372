// `ttt debug`: the debugger, on a local copy of a match.
#include <algorithm>

#include "cli/download.hpp"
#include "lc2/prompt.hpp"
#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

std::vector<lc2::Program> layers_of(const v1::Program& program) {
  std::vector<lc2::Program> layers;
  for (const v1::Program::Layer& each : program.layers()) {
    lc2::Program& layer = layers.emplace_back();
    layer.origin = static_cast<lc2::Word>(each.origin());
    layer.words.assign(each.words().begin(), each.words().end());
    for (const v1::Program::Label& label : each.labels())
      layer.symbols.emplace(lc2::printable(label.name()), label.address());
  }
  return layers;
}

// Another version of the assembler might make something else of the source, which would mislead.
lc2::Assembly with_source(const lc2::Program& game, const MatchCopy& match) {
  if (match.files.empty()) return {game};
  lc2::Assembly assembly = lc2::assemble(match.files.at(match.outermost_file), match.outermost_file,
                                         match.files, lc2::Reach::kLibrary);
  return assembly.program == game ? assembly : lc2::Assembly{game};
}

}  // namespace

int run_debug(const Common& common, const v1::Watch& watch,
              const std::vector<std::string>& first_commands) {
  const MatchCopy match = download(common, watch, Wanted::kProgramToo);
  const std::vector<lc2::Program> layers = layers_of(match.program);
  lc2::Machine machine(std::make_shared<lc2::Image>(layers, match.program.semantics()));
  if (match.program.has_seed_address()) {
    machine.poke(static_cast<lc2::Word>(match.program.seed_address()),
                 static_cast<lc2::Word>(match.opened.seed()));
  }
  lc2::debugger::Recording recording(std::move(machine), match.instructions);
  for (const v1::Step& step : std::span(match.steps).subspan(1))
    recording.add_keys(std::string(1, static_cast<char>(step.key())));

  lc2::debugger::SourceMap source;
  for (const lc2::Program& layer : layers)
    source.add(&layer == &layers.back() ? with_source(layer, match) : lc2::Assembly{layer});
  return run_prompt(recording, source, lc2::debugger::Shell::Subject::kMatch, first_commands);
}

}  // namespace ttt::cli
