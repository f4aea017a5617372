#include "ttt/json_socket.hpp"

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include "ttt/framing.hpp"
#include "ttt/json_frames.hpp"

namespace ttt {
namespace {

using web_socket::Opcode;
using web_socket::Sender;

constexpr std::size_t kPrefixBytes = 4;
constexpr std::size_t kChannelAt = std::string_view(R"({"channel":)").size();

// Room for the largest binary frames in base 64, with their fields' names.
constexpr std::size_t kMostClientMessageBytes = 4 * kMaxClientFrameBytes;
constexpr std::size_t kMostServerMessageBytes = 16 * kMaxServerFrameBytes;

Sender other_than(Sender own) {
  return own == Sender::kClient ? Sender::kServer : Sender::kClient;
}

const JsonFrames& frames_from(Sender sender) {
  return sender == Sender::kClient ? JsonFrames::of_clients() : JsonFrames::of_servers();
}

}  // namespace

JsonSocket::JsonSocket(Sender own, std::string first_output)
    : output_(std::move(first_output)),
      own_(own),
      reader_(other_than(own),
              own == Sender::kServer ? kMostClientMessageBytes : kMostServerMessageBytes) {}

JsonSocket::Input JsonSocket::receive(std::string_view bytes) {
  Input input;
  reader_.feed(bytes);
  while (const auto message = reader_.next()) {
    if (message->opcode == Opcode::kPing) {
      // Otherwise a peer that pings and does not read could fill memory.
      if (!is_backed_up()) append(Opcode::kPong, message->payload);
    } else if (message->opcode == Opcode::kClose) {
      input.has_peer_closed = true;
      close();
    } else if (message->opcode != Opcode::kPong && input.fault == Fault::kNone && !is_closed_) {
      std::string& frames = input.frames;
      const std::size_t start = frames.size();
      frames.append(kPrefixBytes, '\0');
      if (frames_from(other_than(own_)).append_binary(frames, message->payload)) {
        boost::endian::store_big_u32(
            reinterpret_cast<unsigned char*>(&frames[start]),
            static_cast<std::uint32_t>(frames.size() - start - kPrefixBytes));
      } else {
        frames.resize(start);
        input.fault = Fault::kNotAFrame;
        input.wrong_message = message->payload;
      }
    }
  }
  if (const auto code = reader_.failure()) {
    close(*code);
    input.fault = code == web_socket::CloseCode::kTooBig ? Fault::kTooBig : Fault::kNotAWebSocket;
  }
  return input;
}

std::size_t JsonSocket::send(std::string_view frames) {
  // The viewers of a match are written to one after another, and get the same frame but for its
  // channel, which comes first in both forms.
  thread_local struct {
    Sender sender;
    std::string body;
    std::string json;
    std::uint32_t channel;
  } last{};

  std::size_t taken = 0;
  while (taken < frames.size() && !is_backed_up()) {
    const std::string_view binary = frames.substr(
        taken + kPrefixBytes,
        boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(&frames[taken])));
    const auto [channel, body] = split_channel(binary);
    if (last.json.empty() || body != last.body || own_ != last.sender) {
      last.sender = own_;
      last.body = body;
      last.json.clear();
      last.channel = 0;
      frames_from(own_).append_json(last.json, body);
    }
    const fmt::format_int digits(channel);
    last.json.replace(kChannelAt, fmt::format_int(std::exchange(last.channel, channel)).size(),
                      digits.data(), digits.size());
    append(Opcode::kText, last.json);
    taken += kPrefixBytes + binary.size();
  }
  return taken;
}

void JsonSocket::close(web_socket::CloseCode code) {
  if (!std::exchange(is_closed_, true)) append_close(output_, own_, code);
}

void JsonSocket::sent(std::size_t bytes) {
  output_.erase(0, bytes);
  if (output_.empty()) output_.shrink_to_fit();
}

void JsonSocket::append(Opcode opcode, std::string_view payload) {
  if (!is_closed_) append_message(output_, own_, opcode, payload);
}

}  // namespace ttt
