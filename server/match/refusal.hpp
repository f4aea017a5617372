#pragma once

#include <cstdint>
#include <string>

#include "ttt/v1/ttt.pb.h"

namespace ttt::server {

struct Refusal {
  v1::ErrorCode code;
  std::string message;  // Empty for the code's usual sentence.
  std::uint32_t key_number = 0;
};

v1::Error to_error(const Refusal& refusal, v1::Scope scope);

}  // namespace ttt::server
