// What must be asked of the server before a run: where its page is, and an arena for entrants.
// These throw std::runtime_error if the server refuses or cannot be reached.
#pragma once

#include "load/run.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::load {

struct Approach {
  Routes routes;
  std::string transport;  // Such as "80% WebSocket, 20% TCP".
  std::optional<std::string> warning;
};

// With `tls`, certificates are checked against `ca_file`, or the system's if it is empty.
Approach find_approach(const Plan& plan, bool tls, const std::string& ca_file);

// An arena that has started, and that is ended when this is destroyed.
class Arena {
 public:
  Arena(const Plan& plan, const client::Dialer& dialer);
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  const std::string& id() const { return id_; }

 private:
  void order(v1::Organise::Action action) const;

  const client::Dialer& dialer_;
  std::string secret_;
  std::string id_;
};

}  // namespace ttt::load
