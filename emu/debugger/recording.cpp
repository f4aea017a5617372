#include "lc2/debugger/recording.hpp"

#include <stdexcept>

#include <fmt/format.h>

namespace lc2::debugger {
namespace {

constexpr std::size_t kMostCheckpointBytes = 160 << 20;
constexpr std::uint16_t kDeepestCalls = 1'000;

}  // namespace

Recording::Recording(Machine start, Position end, Position spacing)
    : start_{std::move(start)},
      end_(end),
      spacing_(spacing),
      checkpoints_(spacing, kMostCheckpointBytes) {
  start_.calls.set_deepest(kDeepestCalls);
  edits_.emplace(0, start_);
}

void Recording::start_afresh(std::optional<std::string> keys) {
  if (keys) keys_ = std::move(*keys);
  edit(start_);
}

void Recording::edit(Moment moment) {
  const Position position = moment.position();
  const auto later = edits_.lower_bound(position);
  if (std::cmp_greater(std::distance(edits_.begin(), later), kMostEdits)) {
    throw std::runtime_error(fmt::format("a run can be changed in at most {} places", kMostEdits));
  }
  edits_.erase(later, edits_.end());
  edits_.emplace(position, std::move(moment));
  checkpoints_.keep_only([&](const Moment& each) { return each.position() < position; }, position);
}

Moment Recording::checkpoint(Position position) const {
  const Moment& edited = std::prev(edits_.upper_bound(position))->second;
  const Moment* kept =
      checkpoints_.latest([&](const Moment& each) { return each.position() <= position; });
  return kept != nullptr && kept->position() > edited.position() ? *kept : edited;
}

std::optional<char> Recording::key(std::size_t index) const {
  return index < keys_.size() ? std::optional(keys_[index]) : std::nullopt;
}

Position Recording::next_visit(Position position) const {
  const auto edit = edits_.upper_bound(position);
  return std::min(position - position % spacing_ + spacing_,
                  edit == edits_.end() ? kNoEnd : edit->first);
}

void Recording::visit(Moment& moment) {
  const Position position = moment.position();
  if (const auto edit = edits_.find(position); edit != edits_.end()) moment = edit->second;
  if (checkpoints_.is_due(position)) checkpoints_.add(position, moment);
}

}  // namespace lc2::debugger
