#include "simulation/node.hpp"

#include "server/tally.hpp"
#include "shard/upload_job.hpp"

namespace ttt::simulation {

using namespace server;

Node::Node(const Shared& shared, const Limits& limits, Setting setting, std::uint16_t port)
    : shared_(shared), server_(shared.dice.below(SIZE_MAX)), port_(port), now_(server_.now()) {
  server_.settings.log = {};
  server_.settings.shard_count = static_cast<ShardIndex>(1 + shared.dice.below(3));
  server_.settings.limits = limits;
  server_.settings.is_cluster = setting == Setting::kCluster;
  server_.settings.takes_uploads = true;
  Tally::add_to(server_.settings);
  restart();
}

void Node::restart(bool is_noticed, const std::function<void(NodeId)>& while_down) {
  const NodeId last = connection_ ? id_ : NodeId::kNone;
  if (connection_) leave_cluster(is_noticed);
  if (while_down) while_down(last);
  if (!server_.settings.is_cluster) store_.emplace(shared_.database.rows, disk);
  keeper_.emplace(server_.settings);
  action_.reset();
  action_due_ = paused_until = {};
  is_in_round_ = false;
  reads_.clear();
  answers_ = Outbox(server_.settings.shard_count);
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
  if (server_.settings.is_cluster) {
    keep_lease();
    for (ShardIndex index = 0; index < server_.settings.shard_count; ++index) {
      Shard& shard = server_.shard(index);
      shard.set_time(now, shard.is_suspended() || keeper_->holds_lease(now));
    }
  }
  server_.tick();
}

void Node::keep_lease() {
  if (!action_ && now_ >= action_due_)
    action_ = keeper_->on_wake(now_, store_ && store_->is_spent());
  while (action_ && !shared_.dice.is_delayed()) {
    const bool needs_database = action_ == Action::kTakeLease || action_ == Action::kRenew;
    if (needs_database && now_ < cut_from_database_until) {
      if (now_ < action_due_ + server_.settings.limits.lease) return;
      action_ = keeper_->on_failure("the database does not answer");
    }
    action_ = carry_out(*action_);
    if (!action_) action_due_ = now_ + keeper_->pause();
  }
}

std::optional<Node::Action> Node::carry_out(Action action) {
  Database& database = shared_.database;
  switch (action) {
    case Action::kTakeLease:
      id_ = NodeId{++database.last_node};
      database.nodes.insert(id_);
      database.leases[id_] = {{id_, {"node", port_}}, now_ + server_.settings.limits.lease};
      store_.emplace(connection_.emplace(database, id_), disk);
      server_.queue().forget_failure();
      return keeper_->on_lease_taken(now_);
    case Action::kRenew: return renew();
    case Action::kJoinCluster:
      server_.join_cluster({id_, "secret"}, members_, read_starting_state(*connection_));
      break;
    case Action::kPublishMembers: server_.shard(kLobbyShard).set_members(members_); break;
    case Action::kLeaveCluster: leave_cluster(now_ >= cut_from_database_until); break;
  }
  return std::nullopt;
}

Node::Action Node::renew() {
  Database& database = shared_.database;
  std::erase_if(database.leases, [&](const auto& lease) {
    return lease.second.ends_at <= now_ && database.nodes.erase(lease.first) > 0;
  });
  if (!database.leases.contains(id_)) return keeper_->on_failure("it has ended");
  database.leases.at(id_).ends_at = now_ + server_.settings.limits.lease;
  members_.clear();
  for (const auto& [node, lease] : database.leases) members_.push_back(lease.member);
  return keeper_->on_renewed();
}

void Node::leave_cluster(bool is_noticed) {
  for (ShardIndex index = 0; index < server_.settings.shard_count; ++index) {
    server_.shard(index).suspend({v1::ERROR_CODE_STORE_UNAVAILABLE});
  }
  const auto lease = shared_.database.leases.find(id_);
  if (is_noticed && lease != shared_.database.leases.end()) lease->second.ends_at = {};
  // What is still queued may yet be written, but nobody hears of it.
  while (store_ && (is_in_round_ || !server_.queue().is_empty())) {
    if (!std::exchange(is_in_round_, false)) server_.queue().begin_round();
    const Disk luck = shared_.dice.one_in(2) ? Disk::kWorks : Disk::kFails;
    FaultyStore last_chance(*store_, luck);
    server_.queue().finish_round(last_chance, answers_);
  }
  reads_.clear();
  answers_ = Outbox(server_.settings.shard_count);
  store_.reset();
  connection_.reset();
}

void Node::take_turns() {
  if (!is_running()) return;
  for (ShardIndex index = 0; index < server_.settings.shard_count; ++index) {
    Shard& shard = server_.shard(index);
    if (server_.settings.is_cluster && !shard.is_suspended()) {
      const auto lease = shared_.database.leases.find(id_);
      require(lease != shared_.database.leases.end() && lease->second.ends_at > now_,
              "no node plays on without its lease");
    }
    shard.turn();
    if (!shared_.dice.is_delayed()) {
      for (UploadJob& job : std::exchange(shard.outbox().for_assembler(), {})) {
        server::carry_out(std::move(job), server_.settings, shard.outbox());
      }
    }
    deliver(shard.outbox());
  }
  server_.post_to_store(answers_);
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

// More can be posted while a round is under way, as it can while a real commit is.
void Node::run_store() {
  CommitQueue& queue = server_.queue();
  // Reads have a connection of their own, on which a failure costs only that read.
  for (; !reads_.empty() && !shared_.dice.is_delayed(); reads_.pop_front()) {
    FaultyStore reader(connection_ ? static_cast<Store&>(*connection_) : shared_.database.rows,
                       disk);
    answer_from(reader, reads_.front(), answers_);
  }
  if (!is_in_round_ && !queue.is_empty()) {
    queue.begin_round();
    is_in_round_ = true;
  }
  if (!is_in_round_ || disk == Disk::kStalls || shared_.dice.is_delayed()) return;
  is_in_round_ = false;
  CommitQueue::Round round = queue.finish_round(*store_, answers_);
  if (round.commit_time && queue.has_failed()) ++shared_.counts.failed_commits;
  std::ranges::move(round.reads, std::back_inserter(reads_));
}

}  // namespace ttt::simulation
