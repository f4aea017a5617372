#include "server/fake_server.hpp"

#include <random>

#include "shard/workshop.hpp"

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
  obey(from.read_new_rulings().value());
  const Store::Index index = from.read_index();
  shard(kLobbyShard).lobby().restore(index.live, index.damaged, index.last_serial);
  settle();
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
      is_busy |= !each->outbox().for_shard(static_cast<ShardIndex>(&each - shards_.data())).empty();
      is_busy |= each->has_chores();
      each->do_some_chores();
      each->settle();
      for (Commission& commission : std::exchange(each->outbox().for_workshop(), {}))
        carry_out(std::move(commission), settings, each->outbox());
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

void FakeServer::begin_term(const Term& term, const std::vector<Member>& members) {
  const auto on_every_shard = [this](const std::function<void(Shard&)>& work) {
    for (const auto& each : shards_) work(*each);
  };
  Shard::begin_term(on_every_shard, term, members);
}

void FakeServer::obey(const Rulings& rulings) {
  for (const auto& each : shards_) each->obey(std::make_shared<const Rulings>(rulings));
}

Counters FakeServer::counters() const {
  Counters total;
  for (const auto& each : shards_) total += each->counters();
  return total;
}

}  // namespace ttt::server
