// A history that is made as it is run, from a machine, its keys and any changes made by hand.
#pragma once

#include <map>

#include "lc2/checkpoints.hpp"
#include "lc2/debugger/history.hpp"

namespace lc2::debugger {

class Recording final : public History {
 public:
  // In instructions, and so about 2 ms. Even checkpoints that have all of memory fill their room
  // only after a billion.
  static constexpr Position kUsualSpacing = 2'000'000;
  static constexpr std::size_t kMostEdits = 100;

  explicit Recording(Machine start, Position end = kNoEnd, Position spacing = kUsualSpacing);

  void add_keys(std::string_view keys) { keys_ += keys; }
  std::size_t key_count() const { return keys_.size(); }
  // From now on, this is how things stand at its position. What came after is forgotten. Throws
  // std::runtime_error past the limit.
  void edit(Moment moment);
  // Forgets every edit, and if it is given keys, those that it had.
  void start_afresh(std::optional<std::string> keys);

  Moment checkpoint(Position position) const override;
  std::optional<char> key(std::size_t index) const override;
  Position end() const override { return end_; }
  Position next_visit(Position position) const override;
  void visit(Moment& moment) override;

 private:
  Moment start_;
  std::string keys_;
  Position end_;
  Position spacing_;
  std::map<Position, Moment> edits_;  // The start is the first.
  Checkpoints<Moment> checkpoints_;
};

}  // namespace lc2::debugger
