#pragma once

#include "admin/admin.hpp"

namespace ttt::server {

// This server as it stands, for a person or as the JSON of status.proto.
std::string describe_status(const Admin::Reach& reach, bool as_json);

}  // namespace ttt::server
