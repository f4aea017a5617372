#include "server/fake_server.hpp"

#include <random>

#include "shard/upload_job.hpp"

namespace ttt::server {

std::string FakeSocket::take_output(std::size_t most) {
  std::string bytes(endpoint_->output().substr(0, most));
  if (!bytes.empty()) endpoint_->sent(bytes.size());
  return bytes;
}

FakeServer::FakeServer(std::uint64_t seed) {
  static const Catalogue games = bundled_catalogue({});
  settings = {.games = games,
              .shard_count = 2,
              .has_store = true,
              .log = {Log::Level::kInfo,
                      [this](Log::Level, std::string_view line) { log_ << line << '\n'; }},
              .random_bits = std::mt19937_64(seed),
              .unix_microseconds =
                  [this] { return now_.time_since_epoch() / std::chrono::microseconds(1); },
              .stopwatch = [this] { return now_; }};
}

void FakeServer::start(Store& from) {
  shards_.clear();
  queue_.emplace(settings);
  for (ShardIndex index = 0; index < settings.shard_count; ++index) {
    shards_.push_back(std::make_unique<Shard>(settings, index));
  }
  set_time(now_);
  if (settings.is_cluster) return;
  StartingState state = read_starting_state(from);
  state.format = format;
  std::vector<Shard*> shards;
  shards.reserve(shards_.size());
  for (const auto& each : shards_) shards.push_back(each.get());
  Shard::start_alone(shards, state);
}

void FakeServer::set_time(Time time) {
  now_ = time;
  for (const auto& each : shards_) each->set_time(time);
}

void FakeServer::tick() {
  for (const auto& each : shards_) each->tick();
}

bool FakeServer::deliver(Outbox& outbox) {
  bool has_delivered = false;
  for (ShardIndex index = 0; index < settings.shard_count; ++index) {
    std::vector<ShardMessage> messages = std::exchange(outbox.for_shard(index), {});
    shard(index).deliver(messages);
    has_delivered |= !messages.empty();
  }
  return has_delivered;
}

bool FakeServer::settle() {
  for (bool was_busy = false;; was_busy = true) {
    bool is_busy = false;
    for (const auto& each : shards_) {
      is_busy |= each->has_chores();
      each->turn();
      for (UploadJob& job : std::exchange(each->outbox().for_assembler(), {}))
        carry_out(std::move(job), settings, each->outbox());
      is_busy |= deliver(each->outbox()) || !each->outbox().for_store().empty();
    }
    Outbox answers(settings.shard_count);
    post_to_store(answers);
    for (FaultyStore faulty(store, disk); disk != Disk::kStalls && !queue_->is_empty();) {
      queue_->begin_round();
      for (StoreMessage& read : queue_->finish_round(faulty, answers).reads)
        answer_from(faulty, read, answers);
    }
    if (!deliver(answers) && !is_busy) return was_busy;
  }
}

void FakeServer::post_to_store(Outbox& answers) {
  if (!settings.has_store) return;
  for (const auto& each : shards_) {
    for (StoreMessage& message : std::exchange(each->outbox().for_store(), {})) {
      queue_->post(std::move(message), answers);
    }
  }
}

void FakeServer::join_cluster(const NodeIdentity& identity, const std::vector<Member>& members,
                              const StartingState& state) {
  const auto on_every_shard = [this](const std::function<void(Shard&)>& work) {
    for (const auto& each : shards_) work(*each);
  };
  Shard::join_cluster(on_every_shard, identity, members, state);
}

Counters FakeServer::counters() const {
  Counters total;
  for (const auto& each : shards_) total += each->counters();
  return total;
}

}  // namespace ttt::server
