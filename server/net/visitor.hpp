// Who a connection is really from, and what the server trusts them with.
#pragma once

#include "model/reply_to.hpp"
#include "net/networks.hpp"

namespace ttt::server {

struct Visitor {
  Peer peer;
  bool may_read_metrics = false;
};

struct Trust {
  // `forwarded_for` is the whole of X-Forwarded-For, if the request came through any proxy.
  Visitor identify(const IpAddress& source,
                   std::optional<std::string_view> forwarded_for = std::nullopt) const;

  Networks exempt;
  Networks metrics_readers;
  Networks proxies;
};

}  // namespace ttt::server
