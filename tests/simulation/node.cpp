#include "simulation/node.hpp"

namespace ttt::simulation {

using namespace server;
using Disk = FakeServer::Disk;

Node::Node(const Shared& shared, const Limits& limits, Setting setting, std::uint16_t port)
    : shared_(shared), server_(shared.dice.below(SIZE_MAX)), port_(port), now_(server_.now()) {
  server_.settings.log = {};
  server_.settings.shard_count = static_cast<ShardIndex>(1 + shared.dice.below(3));
  server_.settings.limits = limits;
  server_.settings.is_cluster = setting == Setting::kCluster;
  restart();
}

void Node::restart(bool is_noticed) {
  if (store_) end_term(is_noticed);
  for_store_.clear();
  uncommitted_.clear();
  answers_ = Outbox(server_.settings.shard_count);
  paused_until = {};
  server_.start(shared_.database.rows);
}

void Node::calm_down() {
  disk = Disk::kWorks;
  paused_until = cut_from_database_until = {};
}

void Node::set_time(Time now) {
  now_ = now;
  if (!is_running()) return;
  server_.set_time(now);
  if (server_.settings.is_cluster) keep_lease();
  server_.tick();
}

void Node::keep_lease() {
  Database& database = shared_.database;
  const bool is_cut_off = now_ < cut_from_database_until;
  const bool ignores_lease = shared_.planted == Planted::kLeaseIgnored && shared_.dice.is_hostile;
  if (store_ && ignores_lease && now_ >= lease_ends_at_) return;
  if (store_ && (now_ >= lease_ends_at_ || is_spent_)) end_term(!is_cut_off);
  if (is_cut_off || shared_.dice.is_delayed()) return;
  if (!store_) join();

  lease_ends_at_ = database.leases.at(id_).ends_at = now_ + server_.settings.limits.lease;
  std::erase_if(database.leases, [&](const auto& lease) {
    return lease.second.ends_at <= now_ && database.nodes.erase(lease.first) > 0;
  });
  std::vector<Member> members;
  members.reserve(database.leases.size());
  for (const auto& [node, lease] : database.leases) members.push_back(lease.member);
  server_.shard(kLobbyShard).relay()->set_members(members);
}

void Node::join() {
  Database& database = shared_.database;
  id_ = NodeId{++database.last_node};
  database.nodes.insert(id_);
  database.leases[id_].member = {id_, {"node", port_}};
  store_.emplace(database, id_);
  is_spent_ = false;
  for (ShardIndex index = 0; index < server_.settings.shard_count; ++index) {
    server_.shard(index).resume({id_, "secret"});
    server_.shard(index).gateway().reopen();
  }
}

void Node::end_term(bool is_noticed) {
  for (ShardIndex index = 0; index < server_.settings.shard_count; ++index) {
    server_.shard(index).suspend({v1::ERROR_CODE_STORE_UNAVAILABLE});
  }
  for_store_.clear();
  answers_ = Outbox(server_.settings.shard_count);
  store_.reset();
  const auto lease = shared_.database.leases.find(id_);
  if (is_noticed && lease != shared_.database.leases.end()) lease->second.ends_at = {};
}

void Node::take_turns() {
  if (!is_running()) return;
  for (ShardIndex index = 0; index < server_.settings.shard_count; ++index) {
    Shard& shard = server_.shard(index);
    shard.settle();
    shard.arena().run_one_slice();
    deliver(shard.outbox());
    for (StoreMessage& message : std::exchange(shard.outbox().for_store(), {})) {
      for_store_.push_back(std::move(message));
    }
  }
  if (now_ >= cut_from_database_until) run_store();
  deliver(answers_);
}

// Between two shards order is kept, but nothing else is certain.
void Node::deliver(Outbox& from) {
  for (ShardIndex to = 0; to < server_.settings.shard_count; ++to) {
    if (from.for_shard(to).empty() || shared_.dice.is_delayed()) continue;
    std::vector<ShardMessage> messages = std::exchange(from.for_shard(to), {});
    server_.shard(to).deliver(messages);
  }
}

void Node::run_store() {
  MemoryStore& rows = shared_.database.rows;
  for (; !for_store_.empty() && disk != Disk::kStalls && !shared_.dice.is_delayed();
       for_store_.pop_front()) {
    const auto* save = std::get_if<Save>(&for_store_.front());
    if (save != nullptr && shared_.planted == Planted::kReplyBeforeCommit) {
      uncommitted_.push_back(*save);
      answers_.to_match(save->record->id, Saved{true});
      continue;
    }
    const bool is_unfenced = save != nullptr && shared_.planted == Planted::kLeaseIgnored &&
                             !shared_.database.nodes.contains(id_);
    if (is_unfenced) shared_.database.owners.emplace(save->record->id, id_);
    const Disk state = is_spent_ ? Disk::kFails : disk;
    shared_.counts.failed_commits += save != nullptr && state != Disk::kWorks ? 1 : 0;
    server_.answer(for_store_.front(), store_ && !is_unfenced ? static_cast<Store&>(*store_) : rows,
                   state, answers_);
    is_spent_ = store_ && state != Disk::kWorks;
  }
  if (!uncommitted_.empty() && !shared_.dice.is_delayed()) {
    rows.save(std::exchange(uncommitted_, {}), 0);
  }
}

}  // namespace ttt::simulation
