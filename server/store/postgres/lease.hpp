// A node's membership of the cluster, on a connection of its own.
//
// A lease ends when it is not renewed in time, by the database's clock, or as soon as its
// connection closes. So the others notice at once when a node is killed or drained. They notice a
// node that is paused or cut off within the lease's length. Once a lease has ended, every call
// throws.
#pragma once

#include "model/node.hpp"
#include "postgres/postgres.hpp"

namespace ttt::server {

class Lease {
 public:
  // Ends any other session that was opened with this Url. A wildcard address is replaced by the one
  // at which the database sees this machine.
  Lease(const postgres::Url& url, Address address, Duration length);

  const NodeIdentity& identity() const { return identity_; }
  const Address& address() const { return address_; }
  // The connection for commits under this lease. It can be taken only once.
  postgres::Connection take_writer() { return std::move(*writer_); }

  // Renews this lease, and ends other nodes' leases that have run out. Returns the nodes that are
  // left, in order of ID.
  std::vector<Member> renew();
  // True if, at the last renewal, every node with a lease knew a newer format than the cluster has.
  bool can_raise_format() const { return can_raise_format_; }

 private:
  postgres::Connection database_;
  std::optional<postgres::Connection> writer_;
  Address address_;
  Duration length_;
  NodeIdentity identity_;
  bool can_raise_format_ = false;
};

}  // namespace ttt::server
