// The checks that call the subroutines one by one, with the registers full of other values.
#pragma once

#include <array>
#include <random>

#include "bench.hpp"

namespace lc2::grader {

class Inside {
 public:
  // Notes on the bench which checks there is no label for.
  Inside(Bench& bench, MissingLabels missing);

  // `at` must be known to hold its board.
  void check(const Position& at, bool is_waiting);
  // Unless the main loop `drew_it` right, a missing mark could be DRAWBOARD's fault.
  void check_update(const Position& at, char square, bool drew_it);
  void check_outcomes(const Position& at);

 private:
  struct Subroutine {
    std::string_view name;
    bool has_result = false;
    std::optional<Word> entry;
    Registers usual;  // As the main loop first calls it.
    bool needs_pointers = false;
  };

  struct Fault {
    std::string problem;
    std::optional<Mismatch> mismatch;
  };

  struct Call {
    Machine machine;
    std::vector<Run> runs;  // One more than the keys that it took.
    std::optional<Registers> returned;
    std::optional<Fault> fault;
  };

  struct Arguments {
    std::optional<Word> r1;
    std::string keys;
    std::string stands_for;  // The key that the main loop would have read.
  };

  // Says what is wrong with a call that has returned, if anything.
  using Contract = std::function<std::optional<Fault>(Call&)>;

  void learn_usual_registers();
  void check_call(Subroutine& subroutine, const Position& at, const Arguments& arguments,
                  const Contract& contract);
  Call call(const Subroutine& subroutine, const Position& from, const Arguments& arguments,
            const Contract& contract);
  void check_registers(const Subroutine& subroutine, const std::string& keys, const Call& made);
  static std::optional<Fault> check_printing(const Run& run, const Expectation& expected);
  void check_input(const Position& at);

  Bench& bench_;
  std::optional<Word> player_;
  Subroutine input_{"GETVALIDINPUT", true};
  Subroutine update_{"UPDATEBOARD"};
  Subroutine draw_{"DRAWBOARD"};
  Subroutine evaluate_{"EVALBOARD", true};
  Subroutine outcome_{"PRINTOUTCOME"};
  std::array<Subroutine*, 5> all_{&input_, &update_, &draw_, &evaluate_, &outcome_};
  std::minstd_rand random_;
};

}  // namespace lc2::grader
