#include "server/rig.hpp"

#include "lc2/assembler.hpp"
#include "ttt/names.hpp"

namespace ttt::server {

Rig::Client& Rig::Client::send(std::string_view text) {
  post(text);
  rig.settle();
  return *this;
}

void Rig::Client::press(char key, std::optional<std::uint32_t> number) {
  ask(fmt::format("key {{ number: {} key: {} }}",
                  number ? *number : player(view().opened.seat()).next_key(), int{key}));
}

void Rig::Client::hang_up() {
  socket.reset();
  rig.settle();
}

std::string Rig::Client::result() {
  const v1::State& state = view().state;
  if (!state.has_outcome()) return "";
  return fmt::format("{} ({})", name_of(state.outcome().result()),
                     name_of(state.outcome().reason()));
}

void Rig::start_in_format(Format format) {
  server.format = format;
  connect();
  server.format = kNewestFormat;
}

Rig::Client& Rig::connect_silently(Peer peer, std::optional<v1::ErrorCode> over_limit) {
  if (!std::exchange(has_started_, true)) server.start();
  Client& client = clients_.emplace_back(*this);
  client.socket.emplace(server.shard(clients_.size()).gateway(), peer, over_limit);
  return client;
}

Rig::Client& Rig::host(std::string_view name, std::string_view more) {
  return connect().ask(fmt::format("host {{ {} {} }}", as(name), more));
}

Rig::Client& Rig::join(Client& hosting, std::string_view name) {
  return connect().ask(
      fmt::format("join {{ {} invite: '{}' }}", as(name), hosting.view().opened.invite()));
}

Rig::Client& Rig::watch(const std::string& match) {
  return connect().ask(fmt::format("watch {{ match: '{}' }}", match));
}

Rig::Client& Rig::resume(std::string_view name, const std::string& match, std::size_t offset) {
  return connect().ask(
      fmt::format("resume {{ token: '{:~<16}' match: '{}' offset: {} }}", name, match, offset));
}

std::pair<Rig::Client&, Rig::Client&> Rig::start_match(std::string_view more) {
  Client& ann = host("ann", more);
  return {ann, join(ann, "bob")};
}

void Rig::play(Client& x, Client& o, std::string_view keys) {
  for (const char key : keys) (x.view().state.turn() == v1::SEAT_X ? x : o).press(key);
}

void Rig::add_game(const std::string& name, const std::string& statements,
                   std::optional<std::string_view> manifest) {
  const lc2::Assembly assembly = lc2::assemble(".ORIG x3000\n" + statements + "\n.END");
  ASSERT_FALSE(assembly.has_errors()) << render(assembly.diagnostics);
  server.settings.games[name] = make_game(name, assembly.program, limits.budgets, manifest);
}

void Rig::settle() {
  for (bool is_busy = true; is_busy;) {
    is_busy = server.settle();
    for (Client& client : clients_) {
      if (!client.socket || !client.is_reading || client.socket->endpoint().output().empty()) {
        continue;
      }
      client.receive(client.socket->take_output());
      is_busy = true;
    }
  }
}

void Rig::finish_slices() {
  for (bool is_busy = true; std::exchange(is_busy, false); settle()) {
    for (std::size_t index = 0; index < server.settings.shard_count; ++index) {
      is_busy |= server.shard(index).scheduler().has_slices_to_run();
      server.shard(index).turn();
    }
  }
}

void Rig::pass(Duration time) {
  for (Duration step; (step = std::min(time, limits.heartbeat)) > 0s; time -= step) {
    server.set_time(server.now() + step);
    for (Client& client : clients_) {
      if (!client.is_closed() && client.sends_pings && !client.socket->endpoint().is_full()) {
        client.post("ping {}");
      }
    }
    server.tick();
    settle();
  }
}

void Rig::crash(Duration downtime) {
  for (Client& client : clients_) client.socket.reset();
  server.set_time(server.now() + downtime);
  server.start();
}

}  // namespace ttt::server
