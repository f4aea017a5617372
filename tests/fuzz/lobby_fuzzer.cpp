// Reads its input as a script for four connections. Random bytes would never guess an invite or a
// match's ID, so most frames are built from those that the server has given out.
#include <array>
#include <optional>

#include "fuzz/fuzzer.hpp"
#include "server/fake_server.hpp"
#include "support/frames.hpp"
#include "ttt/protobuf.hpp"

namespace {

using namespace ttt;
using namespace ttt::server;

class Script {
 public:
  explicit Script(std::string_view input) : input_(input) {
    silence_protobuf();
    server_.settings.log = {};
    server_.settings.takes_uploads = true;
    server_.settings.has_store = next() % 2 == 0;
    server_.settings.limits = {.channels = 3,
                               .queued_bytes = 2048,
                               .matches = 6,
                               .spectators = 3,
                               .keys_per_seat = 8,
                               .recent_matches = 2};
    server_.start();
  }

  void run() {
    while (!input_.empty()) step();
    for (auto& client : clients_) client.reset();
    server_.disk = Disk::kWorks;
    for (int day = 0; day < 4; ++day) pass(std::chrono::hours(25));
    require(
        server_.counters().matches_in_memory == 0 && server_.shard(kLobbyShard).lobby().is_empty(),
        "nothing leaks");
  }

 private:
  struct Client {
    explicit Client(Gateway& gateway) : socket(gateway, {}) {
      socket.receive(test::frame(test::kHello));
    }

    FakeSocket socket;
    test::Inbox inbox;
  };

  unsigned next() { return input_.empty() ? 0 : static_cast<unsigned char>(take(1).front()); }

  std::string_view take(std::size_t most) {
    const std::string_view bytes = input_.substr(0, most);
    input_.remove_prefix(bytes.size());
    return bytes;
  }

  void pass(Duration time) {
    server_.settle();
    for (std::size_t index = 0; index < server_.settings.shard_count; ++index) {
      MatchScheduler& scheduler = server_.shard(index).scheduler();
      while (scheduler.has_slices_to_run()) scheduler.run_one_slice();
    }
    server_.set_time(server_.now() + time);
    server_.tick();
    server_.settle();
  }

  void step() {
    const std::size_t who = next() % clients_.size();
    std::optional<Client>& client = clients_[who];
    if (!client) client.emplace(server_.shard(who).gateway());
    switch (next() % 12) {
      case 0: return client.reset();
      case 1: return pass(Duration(next() * 100));
      case 2: server_.disk = static_cast<Disk>(next() % 4); return;
      case 3: return read(*client);
      default:
        if (!client->socket.endpoint().is_full()) client->socket.receive(next_frame());
    }
  }

  void read(Client& client) {
    server_.settle();
    client.inbox.receive(client.socket.take_output());  // Throws if a byte is out of place.
    for (const v1::ServerFrame& frame : std::exchange(client.inbox.frames, {})) {
      if (frame.has_opened()) known_.push_back(frame.opened());
      if (!frame.update().state().rematch().empty()) {
        known_.emplace_back().set_match(frame.update().state().rematch());
      }
    }
  }

  std::string next_frame() {
    v1::ClientFrame frame;
    const std::uint32_t channel = next() % 4;
    const std::string token(16, static_cast<char>(next() % 8));
    const v1::Opened& known = known_[next() % known_.size()];
    switch (next() % 18) {
      case 0: frame.mutable_play()->set_token(token); break;
      case 1: frame.mutable_host()->set_token(token); break;
      case 2:
        frame.mutable_join()->set_token(token);
        frame.mutable_join()->set_invite(known.invite());
        break;
      case 3:
        frame.mutable_resume()->set_token(token);
        frame.mutable_resume()->set_match(known.match());
        break;
      case 4: frame.mutable_watch()->set_match(known.match()); break;
      case 5: frame.mutable_resign(); break;
      case 6: frame.mutable_rematch(); break;
      case 7: frame.mutable_leave(); break;
      case 8: break;
      case 9: frame.mutable_inspect()->set_step(next() % 4); break;
      case 10:
        frame.mutable_seek()->set_goal(static_cast<v1::Seek::Goal>(next() % 7));
        frame.mutable_seek()->set_position(std::uint64_t{next()} * 20);
        frame.mutable_seek()->set_subject(next());
        frame.mutable_seek()->add_breakpoints(0x3000 + next());
        break;
      case 11: frame.mutable_peek()->set_position(std::uint64_t{next()} * 20); break;
      case 12: frame.mutable_read_source()->set_offset(next()); break;
      case 13:
        frame.mutable_upload()->set_file("a.asm");
        frame.mutable_upload()->set_piece(".ORIG x3000\nA GETC\nOUT\nBR A\n.END\n");
        break;
      case 14:
        frame.mutable_host()->set_token(token);
        frame.mutable_host()->set_game("upload/a");
        break;
      default: frame.mutable_key()->set_number(next() % 10); frame.mutable_key()->set_key(next());
    }
    // Raw bytes after a message add to it, override it, or spoil it.
    const bool is_mangled = frame.body_case() == v1::ClientFrame::BODY_NOT_SET || next() > 200;
    std::string bytes;
    append_frame(bytes, channel,
                 frame.SerializeAsString().append(take(is_mangled ? next() % 48 : 0)));
    return bytes;
  }

  std::string_view input_;
  FakeServer server_;
  std::array<std::optional<Client>, 4> clients_;
  std::vector<v1::Opened> known_{1};
};

}  // namespace

void fuzz(std::string_view input) {
  Script(input).run();
}
