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
  // Called when the endpoint has output, wants input again, or is closing. The transport must not
  // call the endpoint from within this call.
  virtual void wake() = 0;

  // Called when an endpoint whose `must_wait` returned true may go on. The endpoint may be
  // destroyed during this call.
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

  // Returns the endpoint to use from now on. That is usually this one, but a session is replaced by
  // a link when its Hello turns out to be from another node.
  virtual Endpoint& received(std::string_view bytes) = 0;
  virtual void sent(std::size_t bytes) = 0;
  virtual void close(const Refusal& why) = 0;
  // The connection has gone, and must not use the endpoint again.
  virtual void closed() = 0;

  // The transport's own work, such as a TLS handshake, is charged to the client's address. So the
  // transport calls `must_wait` before such work, and reports the cost with `charge`.
  virtual bool is_charged() const { return false; }
  virtual bool must_wait() { return false; }
  virtual bool is_waiting() const { return false; }
  virtual void charge(Cost /*cost*/) {}
  // True if the connection has only spectators, so that players' output may be written first.
  virtual bool is_only_watching() const { return false; }

  Transport& transport() const { return transport_; }
  std::string_view output() const { return output_; }
  Phase phase() const { return phase_; }
  bool is_closing() const { return phase_ != Phase::kOpen; }

  // A connection whose queue is full is not read from. Room held for answers counts as used.
  bool is_full() const { return output_.size() + reserved_bytes_ >= max_queued_bytes_; }

 protected:
  // Returns the queue of output, for the caller to append to.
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
