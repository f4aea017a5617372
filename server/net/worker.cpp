#include "net/worker.hpp"

#include <boost/asio/post.hpp>

#include "net/connection.hpp"

namespace ttt::server {
namespace {

constexpr Duration kTickPeriod{50};

// A longer gap between two readings of the clock means that the process was not running.
constexpr Duration kStall{1000};

}  // namespace

Worker::Worker(const Settings& settings, ShardIndex index, Routes routes)
    : index_(index),
      shard_count_(settings.shard_count),
      routes_(std::move(routes)),
      shard_(settings, index) {}

Worker::~Worker() = default;

void Worker::post(std::function<void(Shard&)> work) {
  asio::post(io_, [this, work = std::move(work)] { work(shard()); });
}

void Worker::post(std::vector<ShardMessage> messages) {
  asio::post(io_, [this, messages = std::move(messages)]() mutable { shard().deliver(messages); });
}

void Worker::adopt(Socket socket, std::function<void(Socket)> use) {
  ErrorCode error;
  const asio::ip::tcp protocol = socket.local_endpoint(error).protocol();
  asio::post(io_, [=, this, descriptor = socket.release(error), use = std::move(use)] {
    Socket own(io_);
    ErrorCode failure;
    own.assign(protocol, descriptor, failure);
    if (failure) ::close(descriptor);  // Its start then fails, and it is closed like any other.
    use(std::move(own));
  });
}

void Worker::start(std::shared_ptr<Connection> connection, Peer peer,
                   std::optional<v1::ErrorCode> over_limit) {
  connections_.push_front(std::move(connection));
  connections_.front()->start(connections_.begin(), peer, over_limit);
}

void Worker::run() noexcept {  // NOLINT(bugprone-exception-escape)
  tick();
  io_.run();
}

void Worker::begin_turn() {
  if (!is_turn_ending_) update_time();
  end_turn_soon();
}

Shard& Worker::shard() {
  update_time();
  end_turn_soon();
  return shard_;
}

void Worker::flush() {
  constexpr int kMostSpectators = 64;  // Then the players' sockets are looked at again.
  flushing_.swap(to_flush_);
  for (int count = 0; count < kMostSpectators && !to_flush_later_.empty(); ++count) {
    flushing_.push_back(std::move(to_flush_later_.front()));
    to_flush_later_.pop_front();
  }
  for (std::size_t at = 0; at < flushing_.size(); ++at) {
    if (at + 2 < flushing_.size()) prefetch(flushing_[at + 2].get(), sizeof(Connection));
    if (at + 1 < flushing_.size()) flushing_[at + 1]->prefetch();
    flushing_[at]->flush();
  }
  flushing_.clear();
}

void Worker::flush_soon(std::shared_ptr<Connection> connection) {
  if (connection->can_wait()) {
    to_flush_later_.push_back(std::move(connection));
  } else {
    to_flush_.push_back(std::move(connection));
  }
  end_turn_soon();
}

void Worker::forget(const Connection& connection) {
  if (connection.peer()) release(*connection.peer());
  connections_.erase(connection.place());
}

// Time for which the server was stopped or starved is charged to no clock and no deadline.
void Worker::update_time() {
  const Time reading = Time::clock::now();
  if (reading - last_reading_ > kStall) time_stalled_ += reading - last_reading_;
  last_reading_ = reading;
  const bool needs_lease = routes_.holds_lease && !shard_.is_suspended();
  shard_.set_time(reading - time_stalled_, !needs_lease || routes_.holds_lease(reading));
}

void Worker::tick() {
  shard().tick();
  ticker_.expires_after(kTickPeriod);
  ticker_.async_wait([this](ErrorCode /*error*/) { tick(); });
}

void Worker::end_turn_soon() {
  if (!std::exchange(is_turn_ending_, true)) asio::post(io_, [this] { end_turn(); });
}

void Worker::end_turn() {
  update_time();
  shard_.turn();
  hand_over();
  flush();

  // Room in a queue, or a closed connection, may have led to more.
  hand_over();
  is_turn_ending_ = false;
  if (!to_flush_.empty() || !to_flush_later_.empty() || shard_.wants_another_turn())
    end_turn_soon();
}

void Worker::hand_over() {
  Outbox& outbox = shard_.outbox();
  for (ShardIndex other = 0; other < shard_count_; ++other) {
    if (other != index_ && !outbox.for_shard(other).empty()) {
      routes_.to_shard(other, std::exchange(outbox.for_shard(other), {}));
    }
  }
  if (!outbox.for_store().empty()) routes_.to_store(outbox.for_store());
  for (UploadJob& each : std::exchange(outbox.for_assembler(), {}))
    routes_.to_assembler(std::move(each));
  for (const Member& other : std::exchange(outbox.for_dialling(), {})) {
    connections_.push_front(
        std::make_shared<Connection>(*this, Stream(Socket(io_), routes_.node_tls)));
    connections_.front()->dial(connections_.begin(), other, routes_.nodes_need_proxy_header);
  }
}

}  // namespace ttt::server
