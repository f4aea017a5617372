// Carries TCP from a loopback port of its own to another, and can be cut. A cut is silent, as a
// real one is: nothing arrives, and nothing is closed.
#pragma once

#include <cstdint>
#include <memory>

namespace ttt::test {

class Cable {
 public:
  explicit Cable(std::uint16_t to_port);
  ~Cable();
  Cable(const Cable&) = delete;
  Cable& operator=(const Cable&) = delete;

  std::uint16_t port() const;
  void cut();
  void mend();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ttt::test
