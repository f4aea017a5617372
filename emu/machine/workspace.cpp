#include "workspace.hpp"

#include <algorithm>
#include <utility>

namespace lc2 {

Workspace& Workspace::for_image(const std::shared_ptr<const Image>& image) {
  constexpr std::size_t kMostKept = 16;                         // Of 1.2 MiB each.
  thread_local std::vector<std::unique_ptr<Workspace>> recent;  // The latest first.

  auto found =
      std::ranges::find(recent, image, [](const auto& kept) -> auto& { return kept->image_; });
  if (found == recent.end()) {
    if (recent.size() < kMostKept) recent.push_back(std::make_unique<Workspace>());
    found = recent.end() - 1;
    (*found)->load(image);
  }
  std::rotate(recent.begin(), found, found + 1);
  return *recent.front();
}

Workspace::Workspace() {
  for (const Word device :
       {kDisplayStatus, kDisplayData, kKeyboardStatus, kKeyboardData, kMachineControl}) {
    marks_[device] = kDevice;
  }
}

// Costs in proportion to the two programs, and what they share, such as the trap routines, stays
// decoded. The last run's other writes are still listed, for `lay_over` to undo.
void Workspace::load(std::shared_ptr<const Image> image) {
  const std::shared_ptr<const Image> last = std::exchange(image_, std::move(image));
  const std::span<const Word> words = image_->words();
  for (const Image* each : {last.get(), image_.get()}) {
    if (each == nullptr) continue;
    for (const auto [origin, size] : each->extents()) {
      for (std::size_t address = origin; address < origin + size; ++address) {
        if (words_[address] != words[address]) change(static_cast<Word>(address), words[address]);
      }
    }
  }
}

void Workspace::change(Word address, Word value) {
  words_[address] = value;
  if ((marks_[address] & kDecoded) == 0) return;
  marks_[address] &= ~kDecoded;
  for (Word back = 0; back < kMostFused; ++back) {
    operations_[static_cast<Word>(address - back)].run = decode_and_run;
  }
}

void Workspace::write(Word address, Word value) {
  if ((marks_[address] & kWritten) == 0) written_.push_back(address);
  marks_[address] |= kWritten;
  change(address, value);
}

void Workspace::lay_over(std::span<const ChangedWord> changes) {
  const std::span<const Word> original = image_->words();
  for (const Word address : written_) {
    marks_[address] &= ~kWritten;
    change(address, original[address]);
  }
  written_.clear();
  for (const auto [address, value] : changes) write(address, value);
}

void Workspace::collect(std::vector<ChangedWord>& changes) const {
  const std::span<const Word> original = image_->words();
  changes.clear();
  changes.reserve(written_.size());
  for (const Word address : written_) {
    if (words_[address] != original[address]) changes.push_back({address, words_[address]});
  }
}

}  // namespace lc2
