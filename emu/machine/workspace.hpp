// The flat memory that a machine runs in, with its decoded instructions. Each thread keeps one for
// each of the images that it last used; a machine lays its changed words over it for the length of
// a run, and collects them afterwards.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "lc2/probe.hpp"
#include "operation.hpp"

namespace lc2 {

class Workspace {
 public:
  static Workspace& for_image(const std::shared_ptr<const Image>& image);

  Workspace();

  // Starts from the image, whatever the last run left.
  void lay_over(std::span<const ChangedWord> changes);
  void collect(std::vector<ChangedWord>& changes) const;

  // Replaces the last run's.
  void set_probe(const Probe* probe);
  bool is_probed(Word address) const { return (marks_[address] & kProbed) != 0; }
  bool is_watched(Word address) const { return (marks_[address] & kWatched) != 0; }

  std::span<const Word> words() const { return words_; }
  Word read(Word address) const { return words_[address]; }
  void write(Word address, Word value);

  bool is_device(Word address) const { return (marks_[address] & kDevice) != 0; }

  // The usual store: to a word that is known to have changed, and is not code.
  bool is_plain_data(Word address) const { return marks_[address] == kWritten; }
  void write_plain_data(Word address, Word value) { words_[address] = value; }

  const Operation* operation_at(Word address) const { return &operations_[address]; }
  Word address_of(const Operation* operation) const {
    return static_cast<Word>(operation - operations_.data());
  }

  // For the decoder to fill in. It is forgotten when its word changes.
  Operation& decoding(Word address) {
    marks_[address] |= kDecoded;
    return operations_[address];
  }

  // The time that this run has spent off the fast path, in the units of `Machine::effort`. Decoding
  // an ordinary program is free, so that its effort does not depend on what the thread ran before.
  std::uint64_t extra_effort() const {
    return extra_effort_ +
           kEffortOfDecoding * (std::max(decodings_, kFreeDecodings) - kFreeDecodings);
  }
  void add_effort(std::uint64_t effort) { extra_effort_ += effort; }
  void count_decoding() { ++decodings_; }

 private:
  static constexpr std::uint64_t kFreeDecodings = 1'000;
  static constexpr std::uint64_t kEffortOfDecoding = 8;

  enum Mark : std::uint8_t { kWritten = 1, kDecoded = 2, kDevice = 4, kProbed = 8, kWatched = 16 };

  void load(std::shared_ptr<const Image> image);
  void copy_in(Word origin, std::span<const Word> words);
  void change(Word address, Word value);

  std::array<Operation, kMemoryWords> operations_{};
  std::array<Word, kMemoryWords> words_{};
  std::array<std::uint8_t, kMemoryWords> marks_{};
  std::vector<Word> written_;
  std::vector<Word> in_probe_;
  std::shared_ptr<const Image> image_;
  std::uint64_t extra_effort_ = 0;
  std::uint64_t decodings_ = 0;
};

}  // namespace lc2
