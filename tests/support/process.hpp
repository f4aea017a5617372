// A child process, on pipes or a pseudo-terminal. Every wait is for an event, and throws if that
// does not come in time.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ttt::test {

class Process {
 public:
  struct Command {
    std::vector<std::string> words;
    std::vector<std::string> environment;  // NAME=VALUE. Little else is inherited.
    bool on_terminal = false;              // Then all output is in `out`.
    std::chrono::seconds patience{60};
  };

  explicit Process(const Command& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  Process& type(std::string_view keys);
  Process& end_input();
  void signal(int number) const;

  // Waits for text after what the last call found.
  void await_out(std::string_view text);
  // Waits for a whole line with this in it, and returns the rest of the line.
  std::string await_out_line(std::string_view start);
  std::string await_err_line(std::string_view start);

  // The exit code, or 128 plus the signal.
  int await_exit();
  void await_stop() const;

  pid_t pid() const { return pid_; }
  bool terminal_is_raw() const;
  void resize(unsigned short rows, unsigned short columns) const;

  std::string out;
  std::string err;

 private:
  void await(const std::function<bool()>& condition, std::string_view what);
  std::string await_line(const std::string& text, std::string_view start);
  bool read_some();

  std::chrono::seconds patience_;
  pid_t pid_ = 0;
  int input_ = -1;
  int output_ = -1;
  int errors_ = -1;
  std::size_t out_seen_ = 0;
  std::optional<int> exit_code_;
};

}  // namespace ttt::test
