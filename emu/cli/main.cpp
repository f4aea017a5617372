// lc2: assembles, runs, disassembles and grades LC-2 programs.
#include <unistd.h>

#include <filesystem>
#include <vector>

#include "grade.hpp"
#include "lc2/command_line.hpp"
#include "lc2/disassembler.hpp"
#include "lc2/files.hpp"
#include "lc2/program_file.hpp"
#include "lc2/programs.hpp"
#include "lc2/prompt.hpp"
#include "lc2/times.hpp"
#include "players.hpp"
#include "run.hpp"

namespace lc2::cli {
namespace {

namespace fs = std::filesystem;

struct AssembleOptions {
  std::string source;
  std::string output;
  bool hex = false;
  bool bin = false;
};

Assembly load(const std::string& name) {
  if (const BundledGame* game = find_bundled_game(name)) return {game->program};
  Assembly assembly = load_program(name, bundled_library());
  std::fputs(render(assembly.diagnostics).c_str(), stderr);
  return assembly;
}

int debug(std::span<const Assembly> programs, std::optional<std::uint64_t> seed,
          std::span<const std::string> commands) {
  debugger::SourceMap source;
  describe_all(programs, source);
  debugger::Recording recording(boot(programs, seed, std::nullopt));
  return run_prompt(recording, source, debugger::Shell::Subject::kProgram, commands);
}

void assemble_to_files(const AssembleOptions& options) {
  const Assembly assembly = assemble_file(options.source, bundled_library());
  std::fputs(render(assembly.diagnostics).c_str(), stderr);

  const Program& program = assembly.program;
  const fs::path object = options.output.empty()
                              ? fs::path(options.source).replace_extension(".obj")
                              : fs::path(options.output);
  const auto beside = [&](const char* ending) {
    return fs::path(object).replace_extension(ending);
  };
  std::vector<std::pair<fs::path, std::string>> files{
      {beside(".lst"), format_listing(assembly)},
      {beside(".sym"), format_symbols(program.symbols)}};
  if (options.hex) files.emplace_back(beside(".hex"), format_words(program, WordFormat::kHex));
  if (options.bin) files.emplace_back(beside(".bin"), format_words(program, WordFormat::kBinary));
  for (const auto& file : files) {
    if (file.first == object) {
      throw std::runtime_error("the object file cannot be named " + object.native() +
                               "; end it in .obj");
    }
  }
  files.emplace(files.begin(), object, format_words(program, WordFormat::kObject));

  for (const auto& file : files) {
    if (std::error_code absent; fs::equivalent(file.first, options.source, absent)) {
      throw std::runtime_error(file.first.native() + " is the source; choose another name with -o");
    }
  }
  for (const auto& [path, bytes] : files) write_file(path, bytes);
}

struct DuelOptions {
  std::string game;
  std::vector<std::string> players;
  duel::Terms terms;
  bool as_json = false;
};

CLI::App* add_duel(CLI::App& app, DuelOptions& options) {
  using namespace std::chrono_literals;
  CLI::App* command =
      app.add_subcommand("duel", "Play two players against each other, with no server");
  command
      ->add_option("GAME", options.game, "classic, ultimate, vanish, or a program with a manifest")
      ->required();
  command
      ->add_option("PLAYER", options.players, "easy, medium, hard, an LC-2 program or exec:COMMAND")
      ->required()
      ->expected(2);
  command
      ->add_option("--games", options.terms.games,
                   "How many; by default 100. Seats swap after each")
      ->type_name("N")
      ->transform(whole_number(1, 1'000'000));
  command
      ->add_option("--seed", options.terms.seed, "The same seed gives the same games; by default 1")
      ->type_name("N")
      ->transform(whole_number(0, UINT64_MAX));
  const auto parse_move_time = [](const std::string& text) {
    return std::chrono::ceil<std::chrono::milliseconds>(parse_time(text, 1ms, 1h));
  };
  command
      ->add_option_function<std::string>(
          "--move-time",
          [&options, parse_move_time](const std::string& text) {
            options.terms.move_time = parse_move_time(text);
          },
          "How long a command may take over a move; by default 10s")
      ->type_name("TIME")
      ->check(parsed_by(parse_move_time));
  command->add_flag("--json", options.as_json, "Print the result as JSON");
  return command->footer(R"(The result is the first player's.

Examples:
  lc2 duel ultimate mine.asm easy
  lc2 duel vanish exec:./my_bot.py hard --games 20)");
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Assembles, runs, debugs, disassembles and grades programs for the LC-2 computer.",
               "lc2");
  app.require_subcommand(1);
  app.footer(
      R"(A PROGRAM is an .asm, .obj, .hex or .bin file, or a bundled one: classic, solo, ultimate or
vanish.

Examples:
  lc2 run classic
  lc2 asm game.asm && lc2 run game.obj
  lc2 debug game.asm
  lc2 starter > mine.asm && lc2 grade mine.asm
  lc2 starter --player > bot.asm && lc2 duel classic bot.asm easy)");

  AssembleOptions assemble;
  CLI::App* asm_command = app.add_subcommand("asm", "Assemble FILE into .obj, .lst and .sym files");
  asm_command->add_option("FILE", assemble.source, "The source")->required();
  asm_command
      ->add_option("-o,--output", assemble.output, "The object file; the others go beside it")
      ->type_name("OUT.obj");
  asm_command->add_flag("--hex", assemble.hex, "Also write a .hex file");
  asm_command->add_flag("--bin", assemble.bin, "Also write a .bin file");
  asm_command->footer("Example:\n  lc2 asm game.asm --hex");

  std::vector<std::string> names;
  RunOptions options;
  CLI::App* run_command =
      app.add_subcommand("run", "Run with stdin as the keyboard and stdout as the display");
  run_command->add_option("PROGRAM", names, "What to load, in order; the first is started")
      ->required();
  run_command->add_option("--max-instructions", options.max_instructions, "Stop after this many")
      ->transform(whole_number(0, UINT64_MAX));
  run_command
      ->add_option("--seed", options.seed,
                   "Goes in the word at label RANDSEED; by default it is random")
      ->transform(whole_number(0, UINT64_MAX));
  run_command->add_flag("--trace", options.trace,
                        "Print each instruction, then R0 to R7, on stderr");
  run_command->add_flag("--stats", options.stats,
                        "Print the instruction count and speed on stderr");
  run_command->add_flag("--dump", options.dump, "When it stops, print the registers on stderr");
  run_command
      ->add_option("--memory", options.memory, "And these words, given as labels or addresses")
      ->type_name("FROM[:TO]")
      ->allow_extra_args(false);
  run_command->footer(
      R"(Exit codes: 0 halted, 1 ran an illegal trap, 3 wanted a key after the input ended, 4 reached the
limit, or can never again print, read or halt.

Examples:
  lc2 run solo --seed 7
  lc2 run sum.asm --dump --memory TOTAL --memory x4000:x4003
  printf 54317 | lc2 run classic --stats)");

  std::vector<std::string> commands;
  CLI::App* debug_command =
      app.add_subcommand("debug", "Step forward and back, with gdb's commands");
  debug_command->add_option("PROGRAM", names, "What to load, in order; the first is started")
      ->required();
  debug_command->add_option("--seed", options.seed, "Goes in the word at label RANDSEED")
      ->transform(whole_number(0, UINT64_MAX));
  debug_command
      ->add_option("-x,--execute", commands, "Begin with this command; give it once for each")
      ->type_name("COMMAND")
      ->allow_extra_args(false);
  debug_command->footer(R"(It reads commands from a terminal or a pipe, and 'help' lists them.

Examples:
  lc2 debug mine.asm
  lc2 debug classic -x 'keys 5' -x 'watch PLAYER' -x continue)");

  std::string name;
  CLI::App* dis_command =
      app.add_subcommand("dis", "Print source that assembles to the same words");
  dis_command->add_option("PROGRAM", name, "What to disassemble")->required();
  dis_command->footer("Example:\n  lc2 dis game.obj > game.asm");

  GradeOptions grading;
  CLI::App* grade_command =
      app.add_subcommand("grade", "Check solutions to the classic assignment, or players");
  grade_command->add_option("FILE", names, "The solutions, which are graded in parallel")
      ->required();
  CLI::Option* of_players =
      grade_command->add_flag("--player", grading.is_of_players,
                              "They are players: find out if each can ever lose at classic");
  grade_command
      ->add_option("--seeds", grading.seeds,
                   "How many to try, for a player with RANDSEED; by default 10")
      ->type_name("N")
      ->transform(whole_number(1, 65'536))
      ->needs(of_players);
  grade_command
      ->add_flag("--strict", grading.is_strict, "Fail a missing subroutine, instead of skipping it")
      ->excludes(of_players);
  CLI::Option* json =
      grade_command->add_flag("--json", grading.as_json, "Print the report as JSON");
  grade_command->add_flag("--csv", grading.as_csv, "Print a row for each file, for a spreadsheet")
      ->excludes(json);
  grade_command->footer(R"(It exits 0 only if every file passes.

Examples:
  lc2 grade mine.asm
  lc2 grade --player bot.asm
  lc2 grade class/*.asm --strict --csv > grades.csv)");

  CLI::App* starter_command =
      app.add_subcommand("starter", "Print the source that a solution starts from");
  bool wants_player = false;
  starter_command->add_flag("--player", wants_player, "Print a working player instead");
  starter_command->footer("Examples:\n  lc2 starter > mine.asm\n  lc2 starter --player > bot.asm");

  DuelOptions duel;
  const CLI::App* duel_command = add_duel(app, duel);

  if (const auto exit_code = parse_command_line(app, argc, argv)) return *exit_code;

  if (*run_command || *debug_command) {
    std::vector<Assembly> programs(names.size());
    std::ranges::transform(names, programs.begin(), load);
    return *run_command ? run(programs, options) : debug(programs, options.seed, commands);
  }
  if (*grade_command) return grade_files(names, grading);
  if (*duel_command) return run_duel(duel.game, duel.players, duel.terms, duel.as_json);
  if (*starter_command)
    write_all(STDOUT_FILENO, wants_player ? starter_player_source() : starter_source(),
              "the output");
  if (*asm_command) assemble_to_files(assemble);
  if (*dis_command) write_all(STDOUT_FILENO, disassemble(load(name).program), "the output");
  return 0;
}

}  // namespace
}  // namespace lc2::cli

int main(int argc, char** argv) try {
  return lc2::cli::run_command_line(argc, argv);
} catch (const lc2::SourceError& error) {
  std::fputs(error.what(), stderr);
  return lc2::kExitFailed;
} catch (const lc2::cli::UsageError& error) {
  lc2::report_failure("lc2", error);
  return lc2::kExitUsage;
} catch (const std::exception& error) {
  return lc2::report_failure("lc2", error);
}
