#include "ttt/framing.hpp"

#include <arpa/inet.h>

#include <array>
#include <cstring>

#include <google/protobuf/io/coded_stream.h>

namespace ttt {
namespace {

constexpr std::size_t kLengthBytes = 4;
constexpr std::uint8_t kChannelTag = 1 << 3;  // Field 1, a varint.

void write_length(void* to, std::size_t length) {
  const std::uint32_t big_endian = htonl(static_cast<std::uint32_t>(length));
  std::memcpy(to, &big_endian, kLengthBytes);
}

}  // namespace

void append_frame(std::string& out, const google::protobuf::MessageLite& frame) {
  const std::size_t start = out.size();
  const std::size_t size = frame.ByteSizeLong();
  out.resize(start + kLengthBytes + size);
  write_length(&out[start], size);
  frame.SerializeWithCachedSizesToArray(
      reinterpret_cast<std::uint8_t*>(&out[start + kLengthBytes]));
}

void append_frame(std::string& out, std::uint32_t channel, std::string_view body) {
  std::array<std::uint8_t, 16> head{};
  head[kLengthBytes] = kChannelTag;
  const std::size_t head_size = google::protobuf::io::CodedOutputStream::WriteVarint32ToArray(
                                    channel, &head[kLengthBytes + 1]) -
                                head.data();
  write_length(head.data(), head_size - kLengthBytes + body.size());
  out.append(reinterpret_cast<const char*>(head.data()), head_size).append(body);
}

std::pair<std::uint32_t, std::string_view> split_channel(std::string_view frame) {
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(frame.data()),
                                            static_cast<int>(frame.size()));
  std::uint32_t channel = 0;
  if (!in.ExpectTag(kChannelTag) || !in.ReadVarint32(&channel)) return {0, frame};
  return {channel, frame.substr(in.CurrentPosition())};
}

void FrameReader::feed(std::string_view bytes) {
  drop_consumed();
  buffer_.append(bytes);
}

std::optional<std::string_view> FrameReader::next() {
  const std::optional<std::uint32_t> length = next_length();
  if (!length || *length > max_frame_bytes_ ||
      buffer_.size() - consumed_ - kLengthBytes < *length) {
    drop_consumed();
    return std::nullopt;
  }
  const std::string_view frame(&buffer_[consumed_ + kLengthBytes], *length);
  consumed_ += static_cast<std::uint32_t>(kLengthBytes + *length);
  return frame;
}

void FrameReader::put_back(std::string_view frame) {
  consumed_ -= static_cast<std::uint32_t>(kLengthBytes + frame.size());
}

bool FrameReader::is_overlong() const {
  return next_length().value_or(0) > max_frame_bytes_;
}

std::optional<std::uint32_t> FrameReader::next_length() const {
  if (buffer_.size() - consumed_ < kLengthBytes) return std::nullopt;
  std::uint32_t big_endian = 0;
  std::memcpy(&big_endian, &buffer_[consumed_], kLengthBytes);
  return ntohl(big_endian);
}

void FrameReader::drop_consumed() {
  buffer_.erase(0, consumed_);
  consumed_ = 0;
  if (buffer_.empty()) buffer_.shrink_to_fit();
}

}  // namespace ttt
