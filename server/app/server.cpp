#include "app/server.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include <boost/asio/post.hpp>

#include "app/metrics.hpp"
#include "games/game_folder.hpp"
#include "lc2/files.hpp"
#include "net/connection.hpp"
#include "net/page.hpp"
#include "net/tls.hpp"
#include "shard/upload_job.hpp"

namespace ttt::server {
namespace {

constexpr std::uint16_t kDefaultHttpPort = 7380;
constexpr int kMostUploadsWaiting = 500;

TlsContext load_tls(const Options& options) {
  return options.tls_cert.empty() ? nullptr : load_tls_context(options.tls_cert, options.tls_key);
}

// A disk that hangs must not keep the process past its promised time. Nothing shown can be lost.
void exit_after(Duration time) {
  std::thread([time] {
    std::this_thread::sleep_for(time);
    std::_Exit(EXIT_FAILURE);
  }).detach();
}

}  // namespace

Server::Server(const Options& options, Settings settings, std::unique_ptr<Store> store,
               ReadThread::Open open_reader)
    : options_(options),
      settings_(std::move(settings)),
      descriptors_(lc2::raise_descriptor_limit(), options.threads, options.http != "off",
                   options.proxy_protocol),
      tls_(load_tls(options)),
      admission_(options.limits, descriptors_.connections),
      tcp_(io(), parse_address(options.listen), "--listen",
           options.proxy_protocol ? Listener::Proxy::kRequired : Listener::Proxy::kOff,
           descriptors_.proxy_headers, log_),
      http_(trust_, descriptors_.http,
            [this](const HttpRequest& request, const HttpServer::Respond& respond) {
              asio::post(io(), [=, this] { answer(request, respond); });
            }) {
  if (options.http != "off") {
    // Probes and scrapers come straight to this port, with no proxy's header.
    http_listener_.emplace(
        io(), parse_address(options.http, kDefaultHttpPort), "--http (or --http off)",
        options.proxy_protocol ? Listener::Proxy::kOptional : Listener::Proxy::kOff,
        descriptors_.proxy_headers, log_);
    settings_.page = page_address(options.public_url, http_listener_->address(), tls_ != nullptr);
  }
  if (store) restore_from(*store);
  if (settings_.has_store) {
    store_.emplace(
        settings_,
        options_.retention > Duration() ? std::optional(options_.retention) : std::nullopt,
        StoreThread::Routes{.deliver =
                                [this](ShardIndex shard, std::vector<ShardMessage> messages) {
                                  workers_[shard]->post(std::move(messages));
                                },
                            .open_reader = std::move(open_reader)});
    store_->replace(std::move(store));
  }
  if (!options.admin.empty()) {
    admin_.emplace(options.admin,
                   Admin::Reach{settings_, options.is_cluster() ? "postgresql" : options.store,
                                workers_, store_ ? &*store_ : nullptr});
  }
  if (settings_.is_cluster) {
    membership_.emplace(postgres::Url(options.store), advertised_address(), settings_, workers_,
                        *store_);
  }
  // Only now, since joining a cluster may wait for another node's migration.
  signals_.add(SIGINT);
  signals_.add(SIGTERM);
  if (admission_.limit() < options.limits.connections) {
    log_.info("the limit of open files allows {} connections; 'ulimit -n' raises it",
              admission_.limit());
  }
}

std::optional<Address> Server::http_address() const {
  return http_listener_ ? std::optional(http_listener_->address()) : std::nullopt;
}

Server::Workers Server::make_workers() {
  Worker::Routes routes{
      .to_shard =
          [this](ShardIndex shard, std::vector<ShardMessage> messages) {
            workers_[shard]->post(std::move(messages));
          },
      .to_store = [this](std::vector<StoreMessage>& messages) { store_->post(messages); },
      .to_assembler = [this](UploadJob job) { assemble(std::move(job)); },
      .connection_closed =
          [this](Peer peer) { asio::post(io(), [this, peer] { admission_.release(peer); }); }};
  if (settings_.is_cluster) {
    routes.holds_lease = [this](Time now) { return membership_->holds_lease(now); };
    routes.node_tls = tls_ ? make_node_tls_context() : nullptr;
    routes.nodes_need_proxy_header = options_.proxy_protocol;
  }
  Workers workers;
  for (ShardIndex index = 0; index < settings_.shard_count; ++index) {
    workers.push_back(std::make_unique<Worker>(settings_, index, routes));
  }
  return workers;
}

void Server::assemble(UploadJob job) {
  const auto deliver = [this](Outbox& outbox) {
    for (ShardIndex shard = 0; shard < settings_.shard_count; ++shard) {
      if (!outbox.for_shard(shard).empty())
        workers_[shard]->post(std::move(outbox.for_shard(shard)));
    }
    --uploads_waiting_;
  };
  if (++uploads_waiting_ > kMostUploadsWaiting) {
    Outbox outbox(settings_.shard_count);
    turn_away(job, outbox);
    return deliver(outbox);
  }
  asio::post(background_, [this, deliver, job = std::move(job)]() mutable {
    Outbox outbox(settings_.shard_count);
    carry_out(std::move(job), settings_, outbox);
    deliver(outbox);
  });
}

void Server::restore_from(Store& store) {
  const StartingState state = read_starting_state(store);
  std::vector<Shard*> shards;
  shards.reserve(workers_.size());
  for (const auto& worker : workers_) shards.push_back(&worker->shard());
  Shard::start_alone(shards, state);
  if (!state.live_matches.empty()) log_.info("restored {} live matches", state.live_matches.size());
}

Address Server::advertised_address() const {
  Address address =
      options_.advertise.empty() ? tcp_.address() : parse_address(options_.advertise, 0);
  if (address.port == 0) address.port = tcp_.address().port;
  return address;
}

void Server::run() {
  tcp_.start([this](Socket socket, const IpAddress& source) { admit(std::move(socket), source); });
  if (http_listener_) {
    http_listener_->start([this](Socket socket, const IpAddress& source) {
      http_.serve(next_worker(), std::move(socket), source, tls_);
    });
  }
  asio::post(background_,
             [] { setpriority(PRIO_PROCESS, gettid(), PRIO_MAX); });  // Moves go first.
  await_signal();
  if (membership_) membership_->start();
  if (admin_) admin_->start();

  std::vector<std::jthread> threads;
  threads.reserve(workers_.size());
  for (const auto& worker : std::span(workers_).subspan(1)) {
    threads.emplace_back(&Worker::run, worker.get());
  }
  workers_.front()->run();
}

void Server::admit(Socket socket, const IpAddress& source) {
  const Peer peer = trust_.identify(source).peer;
  const auto [is_admitted, over_limit] = admission_.admit(peer);
  if (is_admitted) {
    Worker& worker = next_worker();
    return worker.adopt(std::move(socket), [&worker, peer, limit = over_limit,
                                            tls = tls_](Socket own) {
      worker.start(std::make_shared<Connection>(worker, Stream(std::move(own), tls)), peer, limit);
    });
  }

  const std::string reason = workers_.front()->shard().gateway().turn_away(*over_limit);
  ErrorCode ignored;
  if (!tls_) socket.send(asio::buffer(reason), MSG_DONTWAIT, ignored);
}

void Server::answer(const HttpRequest& request, const HttpServer::Respond& respond) {
  if (request.path == "/healthz") return respond({200, "ok\n"});
  if (request.path == "/readyz") {
    const std::optional<std::string> why_not = why_not_ready();
    return respond({why_not ? 503U : 200U, why_not.value_or("ready") + '\n'});
  }
  if (request.path == "/ws") return open_web_socket(request, respond);
  if (request.path != "/metrics") {
    return respond(
        find_page_file(request.path)
            .value_or(HttpResponse{404, "not found; try /, /healthz, /readyz or /metrics\n"}));
  }
  if (!request.visitor.may_read_metrics) {
    return respond({403, "your address is not in --metrics-from\n"});
  }
  gather_counters([this, respond](const Counters& counters) {
    respond({200, render_metrics(counters, store_status(), !why_not_ready()),
             "text/plain; version=0.0.4; charset=utf-8"});
  });
}

void Server::open_web_socket(const HttpRequest& request, const HttpServer::Respond& respond) {
  if (!request.upgrade) return respond({426, "this is the address of a WebSocket\n"});
  if (!is_from_own_page(request, options_.public_url, http_listener_->address())) {
    return respond(
        {403, "that origin is not this server's page; behind a proxy, set --public-url\n"});
  }
  const Peer peer = request.visitor.peer;
  const auto [is_admitted, over_limit] = admission_.admit(peer);
  if (is_admitted) return request.upgrade(peer, over_limit);
  workers_.front()->shard().gateway().turn_away(*over_limit);
  respond({503, std::string(usual_sentence(*over_limit)) + '\n'});
}

std::optional<std::string> Server::why_not_ready() {
  if (drain_ends_at_ != kNever) return "the server is stopping";
  if (membership_ && !membership_->holds_lease(Time::clock::now()))
    return "this node has no lease in the database";
  if (!store_status().is_working) return "the store is failing";
  return std::nullopt;
}

StoreStatus Server::store_status() const {
  return store_ ? store_->status() : StoreStatus{};
}

void Server::gather_counters(std::function<void(const Counters&)> done) {
  struct Gathering {
    Counters total;
    std::size_t answers = 0;
    std::function<void(const Counters&)> done;
  };
  const auto gathering = std::make_shared<Gathering>(Gathering{.done = std::move(done)});
  for (const auto& worker : workers_) {
    // Moved on, so that `done` and what it holds are destroyed on this thread.
    worker->post([this, gathering = gathering](Shard& shard) mutable {
      asio::post(io(), [this, gathering = std::move(gathering), counters = shard.counters()] {
        gathering->total += counters;
        if (++gathering->answers == workers_.size()) gathering->done(gathering->total);
      });
    });
  }
}

void Server::await_signal() {
  signals_.async_wait([this](ErrorCode /*error*/, int signal_number) {
    await_signal();
    if (signal_number == SIGHUP) {
      reload_certificate();
      return reload_games();
    }
    if (drain_ends_at_ != kNever) return;

    const Duration delay = signal_number == SIGTERM ? options_.drain_delay : Duration();
    log_.info("stopping");
    exit_after(delay + options_.drain_time);
    drain_ends_at_ = Time::clock::now() + delay + options_.drain_time / 2;
    drain_timer_.expires_after(delay);
    drain_timer_.async_wait([this](ErrorCode /*error*/) { drain(); });
  });
}

// Assembling a large folder takes seconds, which no match should wait for.
void Server::reload_games() {
  if (options_.games.empty()) return;
  asio::post(background_, [this] {
    try {
      games_ = load_games(options_.games, options_.limits.budgets, games_, log_);
      workers_[kLobbyShard]->post([this, games = games_](Shard& shard) {
        shard.lobby().set_games(games);
        log_.info("reloaded the games");
      });
    } catch (const std::runtime_error& error) {
      log_.error("keeping the old games: {}", error.what());
    }
  });
}

void Server::reload_certificate() {
  if (!tls_) return;
  try {
    tls_ = load_tls(options_);
    log_.info("reloaded the certificate");
  } catch (const std::runtime_error& error) {
    log_.error("keeping the old certificate: {}", error.what());
  }
}

void Server::drain() {
  tcp_.close();
  const char* message = membership_ ? "this node is stopping; matches go on at another"
                        : settings_.has_store
                            ? "the server is stopping; matches go on when it is back"
                            : "the server has stopped, and it keeps no matches";
  const Refusal why{
      .code = v1::ERROR_CODE_SHUTTING_DOWN, .message = message, .is_passing = settings_.has_store};
  if (membership_) {
    membership_->leave(why);
  } else {
    for (const auto& worker : workers_) {
      worker->post([why](Shard& shard) { shard.gateway().shut(why); });
    }
  }
  stop_when_drained();
}

void Server::stop_when_drained() {
  gather_counters([this](const Counters& counters) {
    const bool is_drained = counters.connections == 0 && store_status().is_idle;
    if ((is_drained || Time::clock::now() >= drain_ends_at_) &&
        (!membership_ || membership_->has_left())) {
      for (const auto& worker : workers_) worker->io().stop();
      return;
    }
    drain_timer_.expires_after(Duration(5));
    drain_timer_.async_wait([this](ErrorCode /*error*/) { stop_when_drained(); });
  });
}

}  // namespace ttt::server
