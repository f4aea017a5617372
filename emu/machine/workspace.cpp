#include "workspace.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace lc2 {

Workspace& Workspace::for_image(const std::shared_ptr<const Image>& image) {
  constexpr std::size_t kMostKept = 16;                         // Of 1.2 MiB each.
  thread_local std::vector<std::unique_ptr<Workspace>> recent;  // The latest first.

  auto found =
      std::ranges::find(recent, image, [](const auto& kept) -> auto& { return kept->image_; });
  if (found != recent.end()) {
    std::rotate(recent.begin(), found, found + 1);
    return *recent.front();
  }
  // It stays last until it is used again. So very many programs all take turns in one workspace,
  // which stays in the processor's cache.
  if (recent.size() < kMostKept) recent.push_back(std::make_unique<Workspace>());
  recent.back()->load(image);
  return *recent.back();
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
  static const std::vector<Word> zeros(kMemoryWords);
  // The image has left the cache. Asking for all of it first lets those misses overlap.
  constexpr std::size_t kWordsALine = 32;
  for (const auto [origin, size] : image->extents()) {
    for (std::size_t at = 0; at < size; at += kWordsALine)
      __builtin_prefetch(&image->words()[origin + at]);
  }
  for (const Image::Extent& extent :
       image_ ? image_->extents() : std::span<const Image::Extent>()) {
    if (std::ranges::count(image->extents(), extent) == 0)
      copy_in(extent.origin, std::span(zeros).first(extent.size));
  }
  image_ = std::move(image);
  for (const auto [origin, size] : image_->extents())
    copy_in(origin, image_->words().subspan(origin, size));
}

void Workspace::copy_in(Word origin, std::span<const Word> words) {
  // Only a decoded word needs care, and most are not, so marks are looked at eight at a time.
  constexpr std::uint64_t kAnyDecoded = 0x0101010101010101 * kDecoded;
  for (std::size_t start = 0; start < words.size(); start += sizeof kAnyDecoded) {
    const std::size_t end = std::min(start + sizeof kAnyDecoded, words.size());
    std::uint64_t marks = kAnyDecoded;
    if (end - start == sizeof marks) std::memcpy(&marks, &marks_[origin + start], sizeof marks);
    for (std::size_t at = start; (marks & kAnyDecoded) != 0 && at < end; ++at) {
      if (words_[origin + at] != words[at]) change(static_cast<Word>(origin + at), words[at]);
    }
  }
  std::memcpy(&words_[origin], words.data(), words.size_bytes());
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
  extra_effort_ = decodings_ = 0;
  for (const auto [address, value] : changes) write(address, value);
}

// A probed word is decoded as one that the fast path cannot run.
void Workspace::set_probe(const Probe* probe) {
  for (const Word address : in_probe_) {
    marks_[address] &= ~(kProbed | kWatched);
    change(address, words_[address]);
  }
  in_probe_.clear();
  if (probe == nullptr) return;
  for (const auto& [addresses, mark] :
       {std::pair{&probe->reached, kProbed}, {&probe->stored, kWatched}}) {
    for (const Word address : *addresses) {
      marks_[address] |= mark;
      change(address, words_[address]);
      in_probe_.push_back(address);
    }
  }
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
