// The debugger's commands, which are gdb's. It takes lines and gives text, and does no I/O itself.
#pragma once

#include "lc2/debugger/debugger.hpp"
#include "lc2/debugger/recording.hpp"
#include "lc2/debugger/source_map.hpp"

namespace lc2::debugger {

class Shell {
 public:
  struct Console {
    std::function<void(std::string_view)> say;
    std::function<bool()> is_interrupted;  // Asked every few milliseconds of a long motion.
  };

  // A match has happened, so it takes neither keys nor changes.
  enum class Subject : std::uint8_t { kProgram, kMatch };

  // Both must outlive it.
  Shell(Recording& recording, const SourceMap& source, Subject subject, Console console);

  // Throws std::invalid_argument or std::runtime_error, with a message for the user.
  void execute(std::string_view line);
  void show_place();
  bool has_quit() const { return has_quit_; }

  // What an empty line should do after that one.
  std::string repetition_of(std::string_view line) const;
  // For the word that follows `before` on the line.
  std::vector<std::string> completions(std::string_view before, std::string_view word) const;

 private:
  struct Command;

  static std::span<const Command> commands();
  const Command& find_command(std::string_view name) const;

  template <Motion kMotion, Direction kDirection>
  void move(std::string_view count);
  std::optional<Pause> finish_motion();
  void report(const std::optional<Pause>& pause);
  void say(std::string_view text);

  void restart(std::string_view keys);
  void go_to(std::string_view position);
  template <bool kIsWatch>
  void add_breakpoint(std::string_view where);
  void delete_breakpoints(std::string_view numbers);
  void info(std::string_view topic);
  void print(std::string_view what);
  void registers(std::string_view nothing);
  void examine(std::string_view where);
  void backtrace(std::string_view nothing);
  void list(std::string_view where);
  void screen(std::string_view nothing);
  void keys(std::string_view text);
  void set(std::string_view assignment);
  void call(std::string_view routine);
  void help(std::string_view topic);
  void quit(std::string_view nothing);

  const SourceMap::File* file_at_hand() const;
  Word find_code(std::string_view where) const;
  const Moment& now() const { return debugger_.now(); }

  Recording& recording_;
  const SourceMap& source_;
  Subject subject_;
  Console console_;
  Debugger debugger_{recording_};
  std::map<int, std::string> breakpoint_texts_;
  int last_breakpoint_ = 0;
  Word listed_ = 0;
  std::size_t pages_listed_ = 0;
  bool is_within_line_ = false;  // The program's output left one unfinished.
  bool has_quit_ = false;
};

}  // namespace lc2::debugger
