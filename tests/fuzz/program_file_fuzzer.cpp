#include "fuzz/fuzzer.hpp"
#include "lc2/machine.hpp"
#include "lc2/program_file.hpp"

void fuzz(std::string_view input) {
  using enum lc2::WordFormat;
  for (const lc2::WordFormat format : {kObject, kHex, kBinary}) {
    lc2::Program program;
    try {
      program = parse_words(input, format, "file");
    } catch (const std::runtime_error&) {
      continue;
    }
    require(parse_words(format_words(program, format), format, "file") == program,
            "a program reads back as it was written");
    lc2::Machine machine(std::make_shared<lc2::Image>(std::span(&program, 1)));
    std::string display;
    machine.run({.instructions = 1000}, display);
    require(machine.instructions() <= 1000, "any program keeps to its budget");
  }
}
