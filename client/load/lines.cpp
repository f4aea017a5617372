#include "load/lines.hpp"

#include "load/table.hpp"
#include "ttt/names.hpp"

namespace ttt::load {
namespace {

std::optional<std::string> remedy_for(std::error_code cause) {
  if (cause == std::errc::too_many_files_open ||
      cause == std::errc::too_many_files_open_in_system) {
    return "ttt-load ran out of descriptors; raise 'ulimit -n', or share sockets with "
           "--connections";
  }
  if (cause == std::errc::address_not_available) {
    return "this machine ran out of ports; widen net.ipv4.ip_local_port_range, name more server "
           "addresses, or share sockets with --connections";
  }
  return std::nullopt;
}

std::optional<std::string> remedy_for(v1::ErrorCode code) {
  const std::string start = "the server refused with " + name_of(code);
  switch (code) {
    case v1::ERROR_CODE_TOO_MANY_MATCHES: return start + "; raise its --max-matches";
    case v1::ERROR_CODE_TOO_MANY_SPECTATORS: return start + "; raise its --max-spectators";
    case v1::ERROR_CODE_TOO_MANY_CONNECTIONS:
      return start +
             "; raise its --max-connections and 'ulimit -n', or share sockets with --connections";
    case v1::ERROR_CODE_TOO_MANY_CONNECTIONS_FROM_ADDRESS:
    case v1::ERROR_CODE_TOO_MANY_MATCHES_FROM_ADDRESS:
    case v1::ERROR_CODE_TOO_MANY_CHANNELS:
    case v1::ERROR_CODE_TOO_MANY_FRAMES: return start + "; add this machine to its --exempt";
    case v1::ERROR_CODE_UNKNOWN_INVITE:
      return start + "; every --server must have the same matches";
    case v1::ERROR_CODE_KEY_IGNORED: return start + "; leave that key out of --keys";
    default: return std::nullopt;
  }
}

}  // namespace

class Lines::Line final : public client::ConnectionObserver {
 public:
  Line(Lines& all, std::size_t index)
      : connection(all.io_, all.dialer_, *this, index), all_(all), index_(index) {
    ++all_.connecting_;
  }

  client::Connection connection;
  boost::unordered_flat_map<client::ChannelId, Viewer*> viewers;

 private:
  void on_opened(client::ChannelId channel, const v1::Opened& opened) override {
    Viewer& viewer = *viewers.at(channel);
    viewer.table->on_opened(viewer, opened);
  }

  void on_update(client::ChannelId channel, std::string_view display,
                 const v1::State* state) override {
    Viewer& viewer = *viewers.at(channel);
    viewer.table->on_update(viewer, display, state);
  }

  void on_refused(client::ChannelId channel, const v1::Error& error) override {
    const auto found = viewers.find(channel);
    if (found != viewers.end() && found->second->is_done) return;  // Its game has failed already.
    note_limit(remedy_for(error.code()));
    if (error.retry()) {
      ++all_.results_.retries;
    } else if (found != viewers.end()) {
      found->second->table->on_refused(*found->second, {name_of(error.code()), error.message()});
    }
  }

  void on_connected() override {
    if (std::exchange(has_connected_, true)) {
      ++all_.results_.reconnections;
      return;
    }
    if (const Address& meant = all_.dialer_.addresses[index_ % all_.dialer_.addresses.size()];
        connection.server() != meant) {
      note_limit(to_string(meant) +
                 " did not answer, so its share of the load went to another server");
    }
    --all_.connecting_;
    all_.open_waiting();
    all_.on_connected();
  }

  void on_reconnecting(const client::Hangup& hangup) override {
    hangup.code == v1::ERROR_CODE_TOO_MANY_FRAMES ? on_failed(hangup)
                                                  : note_limit(remedy_for(hangup.code));
  }

  void on_failed(const client::Hangup& hangup) override {
    note_limit(remedy_for(hangup.code));
    note_limit(remedy_for(hangup.cause));
    all_.results_.add_error("connection", hangup.reason);
    all_.on_failed();
  }

  void note_limit(const std::optional<std::string>& remedy) {
    if (remedy) all_.results_.limits_hit.insert(*remedy);
  }

  Lines& all_;
  std::size_t index_;
  bool has_connected_ = false;
};

Lines::Lines(boost::asio::io_context& io, const client::Dialer& dialer, std::size_t count,
             std::size_t most_connecting, Results& results)
    : io_(io),
      dialer_(dialer),
      results_(results),
      lines_(count),
      most_connecting_(most_connecting) {}

Lines::~Lines() = default;

void Lines::open(Viewer& viewer, v1::ClientFrame request) {
  leave(viewer);
  std::unique_ptr<Line>& line = lines_[viewer.line];
  waiting_.erase(&viewer);
  if (!line && !can_connect()) {
    waiting_.emplace(&viewer, std::move(request));
    return;
  }
  if (!line) line = std::make_unique<Line>(*this, viewer.line);
  viewer.channel = line->connection.session().open(std::move(request));
  line->viewers[viewer.channel] = &viewer;
}

void Lines::open_waiting() {
  while (!waiting_.empty() && can_connect()) {
    auto next = waiting_.extract(waiting_.begin());
    open(*next.key(), std::move(next.mapped()));
  }
}

void Lines::leave(Viewer& viewer) {
  if (viewer.channel == 0) return;
  of(viewer).session().leave(viewer.channel);
  lines_[viewer.line]->viewers.erase(std::exchange(viewer.channel, 0));
}

client::Connection& Lines::of(const Viewer& viewer) {
  return lines_[viewer.line]->connection;
}

}  // namespace ttt::load
