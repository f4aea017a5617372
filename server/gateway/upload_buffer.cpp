#include "gateway/upload_buffer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostFilesUploaded = 32;
constexpr std::size_t kLongestFileName = 200;

}  // namespace

void UploadBuffer::add(const v1::Upload& upload, const Limits& limits) {
  if (!fault_.empty()) return;
  auto file = std::ranges::find(files_, upload.file(), &SourceFile::name);
  if (file == files_.end()) file = files_.insert(file, {upload.file()});
  file->text += upload.piece();
  bytes_ += upload.piece().size();
  if (bytes_ > limits.upload_bytes) {
    fault_ = fmt::format(
        "{:.200} takes the upload past its limit of {} bytes; the server's operator can raise "
        "--max-upload-bytes",
        lc2::printable(file->name), limits.upload_bytes);
  } else if (files_.size() > kMostFilesUploaded) {
    fault_ = fmt::format("an upload may have at most {} files", kMostFilesUploaded);
  } else if (file->name.size() > kLongestFileName || file->name != lc2::printable(file->name)) {
    fault_ = fmt::format("a file's name must be text of at most {} bytes", kLongestFileName);
  }
  if (!fault_.empty()) files_.clear();
}

std::optional<Refusal> UploadBuffer::objection() const {
  return fault_.empty() ? std::nullopt : std::optional(Refusal{v1::ERROR_CODE_BAD_PROGRAM, fault_});
}

}  // namespace ttt::server
