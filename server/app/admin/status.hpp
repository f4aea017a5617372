#pragma once

#include "admin/admin.hpp"

namespace ttt::server {

// Describes the server's present state, either as text for a person or as the JSON of status.proto.
std::string describe_status(const Admin::Reach& reach, bool as_json);

}  // namespace ttt::server
