#include "workspace.hpp"

#include <algorithm>
#include <utility>

namespace lc2 {

Workspace& Workspace::for_image(const std::shared_ptr<const Image>& image) {
  constexpr std::size_t kMostKept = 64;                         // Of 1.2 MiB each.
  thread_local std::vector<std::unique_ptr<Workspace>> recent;  // The latest first.

  auto found =
      std::ranges::find(recent, image, [](const auto& kept) -> auto& { return kept->image_; });
  if (found == recent.end()) {
    if (recent.size() == kMostKept) recent.pop_back();
    found = recent.insert(recent.end(), std::make_unique<Workspace>(image));
  }
  std::rotate(recent.begin(), found, found + 1);
  return *recent.front();
}

Workspace::Workspace(std::shared_ptr<const Image> image) : image_(std::move(image)) {
  std::ranges::copy(image_->words(), words_.begin());
  for (const Word device :
       {kDisplayStatus, kDisplayData, kKeyboardStatus, kKeyboardData, kMachineControl}) {
    marks_[device] = kDevice;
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
