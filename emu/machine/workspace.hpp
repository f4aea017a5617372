// The flat memory that a machine runs in. Each thread keeps one for each image in use; a machine
// lays its changed words over it for the length of a run, and collects them afterwards.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "lc2/machine.hpp"

namespace lc2 {

class Workspace {
 public:
  static Workspace& for_image(const std::shared_ptr<const Image>& image);

  explicit Workspace(std::shared_ptr<const Image> image);

  // Starts from the image, whatever the last run left.
  void lay_over(std::span<const ChangedWord> changes);
  void collect(std::vector<ChangedWord>& changes) const;

  Word read(Word address) const { return words_[address]; }

  void write(Word address, Word value) {
    if (!is_written_[address]) {
      is_written_[address] = true;
      written_.push_back(address);
    }
    words_[address] = value;
  }

 private:
  std::shared_ptr<const Image> image_;
  std::array<Word, kMemoryWords> words_{};
  std::array<bool, kMemoryWords> is_written_{};
  std::vector<Word> written_;
};

}  // namespace lc2
