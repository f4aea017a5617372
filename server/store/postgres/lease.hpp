// A node's membership of the cluster, on a connection of its own.
//
// A lease ends when it is not renewed in time, by the database's clock, or as soon as its
// connection closes. So a node that is killed or drained is missed at once, and one that is paused
// or cut off within the lease's length. Every call throws StoreError once it has ended.
#pragma once

#include "model/node.hpp"
#include "postgres/postgres.hpp"

namespace ttt::server {

class Lease {
 public:
  // Ends any other session that was opened with this Url. A wildcard address is replaced by the one
  // at which the database sees this machine.
  Lease(const postgres::Url& url, Address address, Duration length);

  const Term& term() const { return term_; }
  const Address& address() const { return address_; }
  // The connection for this term's commits. It can be taken once.
  postgres::Connection take_writer() { return std::move(*writer_); }

  // Also ends the leases that have run out. Returns the nodes that are left, in order.
  std::vector<Member> renew();

 private:
  postgres::Connection database_;
  std::optional<postgres::Connection> writer_;
  Address address_;
  Duration length_;
  Term term_;
};

}  // namespace ttt::server
