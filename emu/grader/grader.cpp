#include "lc2/grader.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "inside.hpp"
#include "outside.hpp"

namespace lc2::grader {
namespace {

// Visits each position once, and tries every move from it. Depth first, so that few machines are
// held, however much memory each has changed.
class Tour {
 public:
  Tour(Bench& bench, MissingLabels missing) : bench_(bench), inside_(bench, missing) {}

  void start() {
    const Step first = check_start(bench_);
    const Position& opening = first.can_go_on ? first.position : Position{bench_.boot()};
    inside_.check_outcomes(opening);
    if (first.can_go_on) return visit(first);
    inside_.check(opening, true);
    bench_.skip("every position but the first", "the program does not reach its first prompt");
  }

 private:
  void visit(const Step& step) {
    const Position& at = step.position;
    if (step.shows_board) inside_.check(at, step.can_go_on);
    if (!step.can_go_on) return;
    check_refusals(bench_, at, visited_.size());
    for (const char square : at.board.free_squares()) {
      if (bench_.is_exhausted()) return;
      const Step next = check_key(bench_, at, square);
      if (step.shows_board) inside_.check_update(at, square, next.shows_board);
      if (visited_.insert(next.position.board).second) visit(next);
    }
  }

  Bench& bench_;
  Inside inside_;
  std::set<rules::Board> visited_;
};

// The assignment lays the program out on two pages, but behaviour is all that is judged.
void remark_on_layout(Bench& bench, const Program& program) {
  constexpr Word kOrigin = 0x3000;
  if (program.origin != kOrigin) {
    bench.remark("origin", fmt::format("it starts at x{:04X}, not x3000", program.origin));
  }
  for (const std::string_view name :
       {"EVALBOARD", "GETVALIDINPUT", "UPDATEBOARD", "DRAWBOARD", "PRINTOUTCOME"}) {
    const std::optional<Word> entry = bench.find_subroutine(name);
    if (!entry) continue;
    const bool is_far = name != "EVALBOARD";
    const unsigned page = page_of(kOrigin) + (is_far ? 1 : 0);
    if (page_of(*entry) != page) {
      bench.remark("pages", fmt::format("{} is on page x{:02X}; the assignment puts it on x{:02X}",
                                        name, page_of(*entry), page));
    }
    if (is_far && std::ranges::count(program.words, *entry) == 0) {
      bench.remark("table", fmt::format("no jump table points at {}", name));
    }
  }
}

}  // namespace

Grade grade(const Assembly& solution, MissingLabels missing) {
  Bench bench(solution);
  remark_on_layout(bench, solution.program);
  Tour(bench, missing).start();
  return bench.finish();
}

}  // namespace lc2::grader
