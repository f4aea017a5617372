// Nodes of version 0.1 send no client frames to one another: they have a message for each request
// that they know. These translate, in place, so that a cluster can be upgraded a node at a time.
#pragma once

#include "cluster/cluster.pb.h"

namespace ttt::server {

// Returns false if that version has no such request.
bool to_version_0_1(cluster::Request& request);
void to_version_0_1(cluster::Reply& reply);

void from_version_0_1(cluster::Request& request);
void from_version_0_1(cluster::Reply& reply);

}  // namespace ttt::server
