#include "load/visitors.hpp"

namespace ttt::load {
namespace {

// These two are as in client/web/lists.js.
constexpr double kSecondsBetweenLooks = 3;
constexpr std::uint32_t kPageSize = 10;

constexpr unsigned kLooksAVisit = 10;

}  // namespace

Visitors::Visitors(const Plan& plan, Lines& lines)
    : lines_(lines), line_of_each_(plan.visitors()), random_(plan.seed + plan.thread) {
  for (std::size_t& line : line_of_each_) line = lines.take_next();
  for (v1::List& list : lists_) {
    list.set_lobby_order(true);
    list.set_page_size(kPageSize);
  }
  lists_[0].set_waiting(true);
  lists_[2].set_finished(true);
}

void Visitors::begin(Clock::time_point now) {
  if (!line_of_each_.empty())
    looks_.emplace(now, static_cast<double>(line_of_each_.size()) / kSecondsBetweenLooks, 0, 0);
}

Clock::time_point Visitors::advance(Clock::time_point now) {
  if (!looks_) return Clock::time_point::max();
  for (; looks_->next() <= now; looks_->take()) {
    const std::size_t line = line_of_each_[looks_taken_++ % line_of_each_.size()];
    if (random_() % kLooksAVisit == 0) lines_.replace(line);
    lines_.ask_for_lists(line, lists_);
  }
  return looks_->next();
}

}  // namespace ttt::load
