// Where the logic meets a connection. An Endpoint is a client's session or a link with another
// node; a Transport carries its bytes.
#pragma once

#include <string>
#include <string_view>

#include "model/price.hpp"
#include "model/refusal.hpp"

namespace ttt::server {

class Transport {
 public:
  // The endpoint has output, wants input again, or is closing. Must not call back at once.
  virtual void wake() = 0;

  // The endpoint said `must_wait`, and now its turn has come. This may destroy it.
  virtual void resume() = 0;

  // A secret that only the two ends of this TLS connection share, or nothing without TLS.
  virtual std::string binding() = 0;

 protected:
  ~Transport() = default;
};

class Endpoint {
 public:
  enum class Phase : std::uint8_t {
    kOpen,
    kClosing,  // The transport should send what is left, then close.
    kDead,     // The transport should close now.
    kGone,     // The transport has been destroyed.
  };

  Endpoint(Transport& transport, std::uint32_t max_queued_bytes)
      : transport_(transport), max_queued_bytes_(max_queued_bytes) {}
  virtual ~Endpoint() = default;

  // Returns the endpoint to use from now on, which is another if a node has just said Hello.
  virtual Endpoint& received(std::string_view bytes) = 0;
  virtual void sent(std::size_t bytes) = 0;
  virtual void close(const Refusal& why) = 0;
  // The connection has gone, and must not use the endpoint again.
  virtual void closed() = 0;

  // The transport asks before any work of its own, and says what that cost.
  virtual bool is_charged() const { return false; }
  virtual bool must_wait() { return false; }
  virtual bool is_waiting() const { return false; }
  virtual void charge(Cost /*cost*/) {}
  // Its output may be written after that of players.
  virtual bool is_only_watching() const { return false; }

  Transport& transport() const { return transport_; }
  std::string_view output() const { return output_; }
  Phase phase() const { return phase_; }
  bool is_closing() const { return phase_ != Phase::kOpen; }

  // A connection whose queue is full is not read from. Room held for answers counts as used.
  bool is_full() const { return output_.size() + reserved_bytes_ >= max_queued_bytes_; }

 protected:
  // To append to.
  std::string& queue() {
    if (output_.empty()) transport_.wake();
    return output_;
  }

  void kill() {
    phase_ = Phase::kDead;
    transport_.wake();
  }

  Transport& transport_;
  std::string output_;
  std::uint32_t max_queued_bytes_;
  std::uint32_t reserved_bytes_ = 0;
  Phase phase_ = Phase::kOpen;
};

}  // namespace ttt::server
