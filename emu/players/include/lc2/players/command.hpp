// A player in any language, which runs on this computer for one match. It gets positions on its
// stdin and answers on its stdout. Its stderr is ours.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <span>

#include "lc2/players/thought.hpp"

namespace lc2::players {

class Command {
 public:
  // No shell is used. Throws std::runtime_error if it cannot be started.
  explicit Command(std::span<const std::string> words);
  // Closes the player's input, and kills the player if it has not ended a moment later.
  ~Command();
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;

  void ask(std::string position);
  // Returns nothing if there is no answer after that long.
  std::optional<Answer> await_answer(std::chrono::milliseconds patience);
  // It becomes readable when `await_answer` may have something new.
  int descriptor() const { return from_player_.ends[0]; }

 private:
  struct Pipe {
    Pipe();
    ~Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    void close(int end);

    std::array<int, 2> ends{-1, -1};
  };

  // Returns false if nothing came in time.
  bool read_more(std::chrono::steady_clock::time_point until);

  Pipe to_player_;
  Pipe from_player_;
  pid_t process_ = 0;
  std::string position_;
  std::string printed_;
  bool has_ended_ = false;
};

}  // namespace lc2::players
