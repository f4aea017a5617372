#include "bench/flood.hpp"

#include <sched.h>
#include <sys/socket.h>

#include <fmt/format.h>

#include "ttt/client/dialer.hpp"

namespace ttt::bench {
namespace {

constexpr int kFloodConnections = 990;
constexpr std::uint8_t kFloodHost = 3;

// Just under the limit of frames a second.
constexpr int kFramesABurst = 45;
constexpr std::chrono::milliseconds kBurstPeriod{50};

// A new program each time, with many labels. It changes most of memory, and never asks for a key.
std::string upload_and_host(std::uint32_t channel) {
  constexpr std::size_t kPiece = 800;
  static const std::string labels = [] {
    std::string lines;
    for (int count = 0; count < 1900; ++count) lines += fmt::format("L{0} .FILL L{0}\n", count);
    return lines;
  }();
  static int programs = 0;
  const std::string text = fmt::format(
      "; {}\n.ORIG x3000\nA LD R1, T\nB STR R1, R1, #0\nADD R1, R1, #-1\nBRn B\nBR A\nT .FILL "
      "xF000\n{}.END",
      ++programs, labels);
  std::string frames;
  for (std::size_t at = 0; at < text.size(); at += kPiece) {
    v1::ClientFrame frame;
    frame.mutable_upload()->set_file("a.asm");
    frame.mutable_upload()->set_piece(text.substr(at, kPiece));
    append_frame(frames, frame);
  }
  return frames + test::frame(fmt::format("channel: {} host {{ {} game: 'upload/a' }}", channel,
                                          test::as(fmt::format("u{}", programs))));
}

}  // namespace

Flood::Client::Client(const std::string& address, bool is_web_socket)
    : socket(address, 0, kFloodHost) {
  if (!is_web_socket) return;
  socket.send_bytes(test::web_socket_request(address)).read_until("\r\n\r\n");
  web_socket.emplace(web_socket::Sender::kClient, "");
}

Flood::Flood(Plan plan) : plan_(std::move(plan)), is_playing_(plan_.kind->name() == "key") {
  static int sittings = 0;
  const bool needs_seat =
      is_playing_ || plan_.kind->name() == "resign" || plan_.kind->name() == "rematch";
  if (plan_.kind->number() >= v1::ClientFrame::kAttend) plan_.long_match = plan_.large_event;
  if (plan_.kind->number() == v1::ClientFrame::kReadRecord) plan_.long_match.clear();
  for (int count = 0; count < kFloodConnections; ++count) {
    const std::string opening =
        needs_seat ? fmt::format("host {{ {} game: 'solo' }}", test::as(std::to_string(++sittings)))
                   : fmt::format("watch {{ match: '{}' offset: 0 }}", plan_.long_match);
    send(clients_.emplace_back(plan_.address, plan_.is_web_socket),
         test::frame(test::kHello) + test::frame("channel: 1 " + opening));
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

// By the fields' names, so that a new kind of request gets costly values too.
void Flood::fill(google::protobuf::Message& request, const Client& client) {
  const auto* fields = request.GetDescriptor();
  const auto* setter = request.GetReflection();
  for (const auto& [name, text] :
       {std::pair<const char*, std::string>{"token", client::make_token()},
        {"game", plan_.kind->name() == "create_event" ? "" : "solo"},
        {"me",
         plan_.kind->name() == "attend" ? fmt::format("{:016}", client.last_channel) : kSecret},
        {"code", fmt::format("1{:07}1{:07}", client.last_channel, client.last_channel)},
        {"subject", "nobody"},
        {"match", plan_.long_match},
        {"search", client.last_channel % 4 < 2 ? "" : "nobody"},
        {"invite", "AAAAAA"}}) {
    const auto* field = fields->FindFieldByName(name);
    // Two kinds of request may give one name to fields of different types.
    if (field != nullptr && field->cpp_type() == google::protobuf::FieldDescriptor::CPPTYPE_STRING)
      setter->SetString(&request, field, text);
  }
  for (const auto& [name, number] : {std::pair<const char*, std::uint32_t>{"version", 1},
                                     {"step", plan_.last_step},
                                     {"number", client.next_key},
                                     {"key", "p5n1"[client.next_key % 4]}}) {
    if (const auto* field = fields->FindFieldByName(name))
      setter->SetUInt32(&request, field, number);
  }
  if (const auto* field = fields->FindFieldByName("position"))
    setter->SetUInt64(&request, field, INT64_MAX);
  if (const auto* field = fields->FindFieldByName("goal"))
    setter->SetEnumValue(&request, field, v1::Seek::GOAL_LAST_BREAKPOINT);
  if (const auto* field = fields->FindFieldByName("wish"))
    setter->SetEnumValue(&request, field, v1::Attend::WISH_ENTER);
  if (const auto* field = fields->FindFieldByName("action"))
    setter->SetEnumValue(&request, field, v1::Organise::ACTION_REMOVE);
  if (const auto* field = fields->FindFieldByName("finished"))
    setter->SetBool(&request, field, client.last_channel % 2 == 0);
}

std::string Flood::requests_of(Client& client) {
  constexpr std::uint32_t kChannels = 250;
  if (plan_.kind->name() == "upload") return upload_and_host(1 + ++client.last_channel % kChannels);
  const auto* fields = plan_.kind->message_type();
  const bool is_opening =
      fields->FindFieldByName("token") != nullptr || fields->FindFieldByName("match") != nullptr;
  std::string frames;
  for (int count = 0; count < (is_playing_ ? 1 : kFramesABurst); ++count) {
    v1::ClientFrame frame;
    ++client.last_channel;
    frame.set_channel(is_opening ? 1 + client.last_channel % kChannels : 1);
    fill(*v1::ClientFrame::GetReflection()->MutableMessage(&frame, plan_.kind), client);
    append_frame(frames, frame);
  }
  return frames;
}

void Flood::send(Client& client, std::string_view frames) {
  while (client.web_socket && !frames.empty()) {
    frames.remove_prefix(client.web_socket->send(frames));
    client.unsent += client.web_socket->output();
    client.web_socket->sent(client.web_socket->output().size());
  }
  client.unsent += frames;
  const ssize_t sent = ::send(client.socket.descriptor(), client.unsent.data(),
                              client.unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  client.unsent.erase(0, std::max<ssize_t>(sent, 0));
}

void Flood::read(Client& client) const {
  static std::array<char, 1 << 18> buffer;
  const ssize_t size = recv(client.socket.descriptor(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (size <= 0 || !is_playing_) return;
  const std::string_view bytes(buffer.data(), size);
  client.web_socket ? client.reader.feed(client.web_socket->receive(bytes).frames)
                    : client.reader.feed(bytes);
  for (v1::ServerFrame frame; const auto next = client.reader.next();) {
    parse_frame(*next, frame);
    for (const v1::Player& player : frame.update().state().players())
      client.next_key = player.next_key();
  }
}

void Flood::run(const std::stop_token& stop) {
  // It shares the cores with the pair, whose wait for one is not the server's doing.
  const sched_param lowest{};
  sched_setscheduler(0, SCHED_IDLE, &lowest);
  while (!stop.stop_requested()) {
    const auto next = std::chrono::steady_clock::now() + kBurstPeriod;
    for (Client& client : clients_) {
      read(client);
      send(client, client.unsent.empty() ? requests_of(client) : "");
    }
    std::this_thread::sleep_until(next);
  }
}

}  // namespace ttt::bench
