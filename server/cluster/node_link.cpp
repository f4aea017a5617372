#include "cluster/node_link.hpp"

#include <array>

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>

namespace ttt::server {
namespace {

constexpr std::size_t kMaxFrameBytes = 2 * kMaxServerFrameBytes;
constexpr std::size_t kMostUnprovenBytes = 1024;
constexpr std::size_t kNonceBytes = 32;
constexpr Duration kHandshakeTime = std::chrono::seconds(3);
constexpr Duration kLongestSilence = std::chrono::seconds(1);

}  // namespace

NodeLink::NodeLink(Context& context, const Term& term, const PipeOpened& opened)
    : context_(context),
      term_(term),
      pipe_(opened.pipe),
      other_(opened.dialled),
      was_dialled_here_(opened.dialled != NodeId::kNone),
      phase_(was_dialled_here_ ? Phase::kAwaitingChallenge : Phase::kAwaitingProof),
      own_nonce_(fmt::format("{:016x}{:016x}", context.settings.random_bits(),
                             context.settings.random_bits())),
      reader_(kMaxFrameBytes),
      opened_at_(context.now) {
  if (!was_dialled_here_) {
    frame_.mutable_challenge()->set_nonce(own_nonce_);
    send(frame_);
    return;
  }
  v1::ClientFrame greeting;
  greeting.mutable_hello()->set_version(kProtocolVersion);
  greeting.mutable_hello()->set_node(true);
  PipeWrite write{pipe_};
  append_frame(write.bytes, greeting);
  context_.outbox.to_gateway(pipe_.shard, std::move(write));
}

void NodeLink::feed(const PipeRead& read) {
  if (read.bytes.empty()) phase_ = Phase::kBroken;
  if (unproven_bytes_ == 0) binding_ = read.binding;
  if (!is_ready()) unproven_bytes_ += read.bytes.size();
  reader_.feed(read.bytes);
}

const cluster::Frame* NodeLink::next() {
  while (!is_broken()) {
    const std::optional<std::string_view> bytes = reader_.next();
    if (!bytes) break;
    if (!parse_frame(*bytes, frame_) || (!is_ready() && !shake_hands())) {
      phase_ = Phase::kBroken;
    } else if (was_dialled_here_ ? frame_.has_reply() : frame_.has_request()) {
      return &frame_;
    }
  }
  if (reader_.is_overlong() || (!is_ready() && unproven_bytes_ > kMostUnprovenBytes)) {
    phase_ = Phase::kBroken;
  }
  return nullptr;
}

// Takes one frame of the handshake. Returns false if it is wrong.
bool NodeLink::shake_hands() {
  if (phase_ == Phase::kAwaitingChallenge) {
    other_nonce_ = frame_.challenge().nonce();
    if (other_nonce_.size() != kNonceBytes) return false;
    phase_ = Phase::kAwaitingProof;
    send_proof();
    return true;
  }
  const cluster::Proof& proof = frame_.proof();
  if (!was_dialled_here_) {
    other_ = NodeId{proof.node()};
    other_nonce_ = proof.nonce();
  }
  const std::string expected = mac(!was_dialled_here_);
  if (other_nonce_.size() != kNonceBytes || proof.mac().size() != expected.size() ||
      CRYPTO_memcmp(proof.mac().data(), expected.data(), expected.size()) != 0) {
    return false;
  }
  if (!was_dialled_here_) send_proof();
  phase_ = Phase::kReady;
  return true;
}

void NodeLink::send_proof() {
  cluster::Frame frame;
  frame.mutable_proof()->set_nonce(own_nonce_);
  frame.mutable_proof()->set_node(static_cast<std::uint32_t>(term_.node));
  frame.mutable_proof()->set_mac(mac(was_dialled_here_));
  send(frame);
}

std::string NodeLink::mac(bool is_diallers) const {
  std::pair ends{fmt::format("{} {}", static_cast<std::uint32_t>(term_.node), own_nonce_),
                 fmt::format("{} {}", static_cast<std::uint32_t>(other_), other_nonce_)};
  if (!was_dialled_here_) std::swap(ends.first, ends.second);
  const std::string text = fmt::format("{} {} {} {}", is_diallers ? "dial" : "answer", ends.first,
                                       ends.second, binding_);
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  unsigned size = 0;
  if (HMAC(EVP_sha256(), term_.secret.data(), static_cast<int>(term_.secret.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), bytes.data(),
           &size) == nullptr) {
    throw std::runtime_error("OpenSSL could not compute an HMAC");
  }
  return {bytes.begin(), bytes.begin() + size};
}

void NodeLink::send(const cluster::Frame& frame) {
  PipeWrite write{pipe_};
  append_frame(write.bytes, frame);
  context_.outbox.to_gateway(pipe_.shard, std::move(write));
}

// The gateway closes a pipe that has been silent for a heartbeat deadline.
void NodeLink::tick() {
  if (!is_ready() && context_.now - opened_at_ >= kHandshakeTime) phase_ = Phase::kBroken;
  if (!is_ready() || context_.now < ping_at_) return;
  ping_at_ = context_.now + std::min(kLongestSilence, context_.limits.heartbeat);
  cluster::Frame frame;
  frame.mutable_ping();
  send(frame);
}

void NodeLink::close() {
  context_.outbox.to_gateway(pipe_.shard, PipeWrite{pipe_});
}

}  // namespace ttt::server
