#include "cluster/peer_link.hpp"

#include <array>

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include "cluster/peer_links.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMaxFrameBytes = 2 * kMaxServerFrameBytes;
// It carries many clients' traffic, each within its own bound. Past this the other node is stuck.
constexpr std::uint32_t kMostBytesQueued = 256 << 20;
constexpr std::size_t kMostUnprovenBytes = 1024;
constexpr std::size_t kNonceBytes = 32;
constexpr Duration kHandshakeTime = std::chrono::seconds(3);
constexpr Duration kLongestSilence = std::chrono::seconds(1);

}  // namespace

PeerLink::PeerLink(PeerLinks& owner, Transport& transport, LinkId id, NodeId dialled)
    : Endpoint(transport, kMostBytesQueued),
      context_(owner.context()),
      owner_(owner),
      id_(id),
      identity_(owner.identity()),
      other_(dialled),
      was_dialled_here_(dialled != NodeId::kNone),
      handshake_(was_dialled_here_ ? Handshake::kAwaitingChallenge : Handshake::kAwaitingProof),
      own_nonce_(fmt::format("{:016x}{:016x}", context_.settings.random_bits(),
                             context_.settings.random_bits())),
      reader_(kMaxFrameBytes),
      opened_at_(context_.now),
      heard_at_(context_.now) {
  if (!was_dialled_here_) {
    frame_.mutable_challenge()->set_nonce(own_nonce_);
    send(frame_);
    return;
  }
  v1::ClientFrame greeting;
  greeting.mutable_hello()->set_version(kProtocolVersion);
  greeting.mutable_hello()->set_node(true);
  append_frame(queue(), greeting);
}

Endpoint& PeerLink::received(std::string_view bytes) {
  if (is_closing()) return *this;
  heard_at_ = context_.now;
  if (!is_ready()) unproven_bytes_ += bytes.size();
  reader_.feed(bytes);
  for (std::optional<std::string_view> next; !is_closing() && (next = reader_.next());) {
    const bool was_ready = is_ready();
    if (!parse_frame(*next, frame_) || (!was_ready && !shake_hands())) {
      kill();
    } else if (was_ready) {
      on_frame(frame_);
    } else if (is_ready()) {
      on_ready();
    }
  }
  if (reader_.is_overlong() || (!is_ready() && unproven_bytes_ > kMostUnprovenBytes)) kill();
  return *this;
}

void PeerLink::closed() {
  if (!is_abandoned_) on_lost();
  owner_.forget(*this);
}

void PeerLink::abandon() {
  is_abandoned_ = true;
  kill();
}

// Takes one frame of the handshake. Returns false if it is wrong.
bool PeerLink::shake_hands() {
  if (handshake_ == Handshake::kAwaitingChallenge) {
    other_nonce_ = frame_.challenge().nonce();
    if (other_nonce_.size() != kNonceBytes) return false;
    handshake_ = Handshake::kAwaitingProof;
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
  handshake_ = Handshake::kDone;
  return true;
}

void PeerLink::send_proof() {
  cluster::Frame frame;
  frame.mutable_proof()->set_nonce(own_nonce_);
  frame.mutable_proof()->set_node(static_cast<std::uint32_t>(identity_.node));
  frame.mutable_proof()->set_mac(mac(was_dialled_here_));
  frame.mutable_proof()->set_takes_frames(true);
  send(frame);
}

std::string PeerLink::mac(bool is_diallers) const {
  std::pair ends{fmt::format("{} {}", static_cast<std::uint32_t>(identity_.node), own_nonce_),
                 fmt::format("{} {}", static_cast<std::uint32_t>(other_), other_nonce_)};
  if (!was_dialled_here_) std::swap(ends.first, ends.second);
  const std::string text = fmt::format("{} {} {} {}", is_diallers ? "dial" : "answer", ends.first,
                                       ends.second, transport_.binding());
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  unsigned size = 0;
  if (HMAC(EVP_sha256(), identity_.secret.data(), static_cast<int>(identity_.secret.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), bytes.data(),
           &size) == nullptr) {
    throw std::runtime_error("OpenSSL could not compute an HMAC");
  }
  return {bytes.begin(), bytes.begin() + size};
}

void PeerLink::send(const cluster::Frame& frame) {
  if (is_full()) return kill();
  append_frame(queue(), frame);
}

void PeerLink::tick() {
  if (is_ready() ? context_.now - heard_at_ >= context_.limits.longest_silence()
                 : context_.now - opened_at_ >= kHandshakeTime) {
    kill();
  }
  if (!is_ready() || context_.now < ping_at_) return;
  ping_at_ = context_.now + std::min(kLongestSilence, context_.limits.heartbeat);
  cluster::Frame frame;
  frame.mutable_ping();
  send(frame);
}

}  // namespace ttt::server
