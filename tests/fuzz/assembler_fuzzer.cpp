#include "fuzz/fuzzer.hpp"
#include "lc2/assembler.hpp"
#include "lc2/disassembler.hpp"
#include "lc2/text.hpp"

void fuzz(std::string_view input) {
  // An include would read whichever of this machine's files the fuzzer happened to name.
  if (lc2::to_lower(lc2::decode_text(input)).find(".include") != std::string::npos) return;

  const lc2::Assembly assembly = lc2::assemble(input);
  require(render(assembly.diagnostics).find('\x1B') == std::string::npos, "messages stay text");
  if (assembly.has_errors() || assembly.program.words.size() > 2000) return;
  require(format_listing(assembly).empty() == assembly.program.words.empty(), "words are listed");
  const lc2::Assembly again = lc2::assemble(disassemble(assembly.program));
  require(!again.has_errors() && again.program.words == assembly.program.words,
          "a disassembly assembles to the same words");
}
