// The whole server, put together: listeners, workers and the store. The first worker runs on the
// calling thread, which also accepts connections, chooses the answers to HTTP requests, and handles
// signals.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include <boost/asio/signal_set.hpp>
#include <boost/asio/thread_pool.hpp>

#include "admin/admin.hpp"
#include "app/membership.hpp"
#include "net/admission.hpp"
#include "net/http.hpp"
#include "net/listener.hpp"
#include "net/worker.hpp"
#include "settings/options.hpp"
#include "store/store_thread.hpp"

namespace ttt::server {

class Server {
 public:
  // Throws std::runtime_error if it cannot listen, or StoreError. `store` is null if the server
  // runs without a store. It is also null in a cluster, where each lease opens its own.
  Server(const Options& options, Settings settings, std::unique_ptr<Store> store,
         ReadThread::Open open_reader);

  Address tcp_address() const { return tcp_.address(); }
  std::optional<Address> http_address() const;

  // Runs until SIGINT or SIGTERM arrives and the server has finished shutting down.
  void run();

 private:
  using Workers = std::vector<std::unique_ptr<Worker>>;

  asio::io_context& io() { return workers_.front()->io(); }
  Worker& next_worker() { return *workers_[next_worker_++ % workers_.size()]; }
  Workers make_workers();
  void assemble(UploadJob job);
  void restore_from(Store& store);
  Address advertised_address() const;
  void admit(Socket socket, const IpAddress& source);
  void answer(const HttpRequest& request, const HttpServer::Respond& respond);
  void open_web_socket(const HttpRequest& request, const HttpServer::Respond& respond);
  std::optional<std::string> why_not_ready();
  StoreStatus store_status() const;
  void gather_counters(std::function<void(const Counters&)> done);
  void await_signal();
  void reload_certificate();
  void reload_games();
  void drain();
  void stop_when_drained();

  const Options& options_;
  Settings settings_;  // Constant once the threads run.
  const Log& log_ = settings_.log;
  const Trust trust_{Networks(options_.exempt), Networks(options_.metrics_from),
                     Networks(options_.trusted_proxies)};
  const Descriptors descriptors_;
  TlsContext tls_;
  Admission admission_;
  Workers workers_ = make_workers();
  std::size_t next_worker_ = 0;
  Listener tcp_;
  std::optional<Listener> http_listener_;
  HttpServer http_;
  asio::signal_set signals_{io(), SIGHUP};
  Timer drain_timer_{io()};
  Time drain_ends_at_ = kNever;
  std::optional<StoreThread> store_;
  std::optional<Membership> membership_;
  std::optional<Admin> admin_;
  Catalogue games_ = settings_.games;  // As last loaded. Only `background_` uses it.
  std::atomic<int> uploads_waiting_ = 0;
  asio::thread_pool background_{1};
};

}  // namespace ttt::server
