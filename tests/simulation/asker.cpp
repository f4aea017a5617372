#include "simulation/asker.hpp"

#include "messages/request_kinds.hpp"

namespace ttt::simulation {

using google::protobuf::FieldDescriptor;

void Asker::act() {
  if (!socket_) {
    node_ = &servers_.pick();
    socket_.emplace(node_->gateway(dice_.below(3)),
                    server::Peer{.network = 7, .is_exempt = dice_.one_in(2)});
    reader_ = FrameReader(kMaxServerFrameBytes);
    unanswered_.clear();
    v1::ClientFrame greeting;
    greeting.mutable_hello()->set_version(kProtocolVersion);
    send(greeting);
  }
  if (!node_->is_running()) return;
  read();
  if (socket_->endpoint().is_closing()) return socket_.reset();
  if (socket_->endpoint().is_full() || socket_->endpoint().is_waiting()) return;
  if (dice_.is_hostile && dice_.one_in(2)) return ask();
  v1::ClientFrame heartbeat;
  heartbeat.mutable_ping();
  send(heartbeat);
}

void Asker::hang_up_on(const Node& node) {
  if (node_ == &node) socket_.reset();
}

void Asker::ask() {
  const auto* kinds = v1::ClientFrame::descriptor()->FindOneofByName("body");
  const FieldDescriptor* kind = kinds->field(static_cast<int>(dice_.below(kinds->field_count())));
  counts_.kinds_of_request.emplace(kind->name());
  v1::ClientFrame frame;
  frame.set_channel(static_cast<std::uint32_t>(1 + dice_.below(2)));
  fill(*v1::ClientFrame::GetReflection()->MutableMessage(&frame, kind));
  if (frame.has_hello()) frame.mutable_hello()->set_version(kProtocolVersion);
  if (frame.has_hello()) frame.mutable_hello()->set_node(false);
  // The bots must not meet its matches, since they would not know which keys it had sent.
  if (frame.has_play()) frame.mutable_play()->mutable_clock()->set_initial_ms(12'345);
  if (frame.has_host()) frame.mutable_host()->set_unlisted(true);
  // It never plays a game out, so a match against a program must end by the clock.
  if (frame.has_host()) frame.mutable_host()->mutable_clock()->set_initial_ms(12'345);
  if (frame.has_watch()) frame.mutable_watch()->set_offset(0);

  const server::RequestKind row = server::kind_of(frame);
  if (row.route == server::Route::kOpening || frame.has_leave()) excuse_channel(frame.channel());
  frame.set_request(++last_request_);
  if (row.room == server::Room::kForAnswer) unanswered_[last_request_] = {frame.channel()};
  send(frame);
}

void Asker::fill(google::protobuf::Message& request) {
  const auto& reflection = *request.GetReflection();
  for (int at = 0; at < request.GetDescriptor()->field_count(); ++at) {
    const FieldDescriptor* field = request.GetDescriptor()->field(at);
    if (field->is_repeated()) continue;
    const auto number = static_cast<std::uint32_t>(dice_.below(4));
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_STRING:
        reflection.SetString(&request, field, text_for(field->name()));
        break;
      case FieldDescriptor::CPPTYPE_BOOL: reflection.SetBool(&request, field, number == 0); break;
      case FieldDescriptor::CPPTYPE_UINT32: reflection.SetUInt32(&request, field, number); break;
      case FieldDescriptor::CPPTYPE_UINT64: reflection.SetUInt64(&request, field, number); break;
      case FieldDescriptor::CPPTYPE_ENUM:
        reflection.SetEnumValue(&request, field,
                                static_cast<int>(dice_.below(field->enum_type()->value_count())));
        break;
      default: break;
    }
  }
}

std::string Asker::text_for(std::string_view field) {
  if (field == "token") return "the asker's token";
  if (field == "me") return "the-askers-secret";
  if (field == "file") return "a.asm";
  if (field == "piece") return ".ORIG x3000\nA GETC\nOUT\nBR A\n.END\n";
  if (field == "game") return dice_.one_in(2) ? "upload/a" : "";
  if (field == "against") return dice_.one_in(4) ? "upload/a" : "";
  if (field == "search") return dice_.one_in(2) ? "a" : "";
  if (field != "match" || rumours_.matches.empty()) return "";
  if (!rumours_.event.empty() && dice_.one_in(3)) return rumours_.event;
  if (!rumours_.tallies.empty() && dice_.one_in(4)) return rumours_.tallies.front();
  return std::next(rumours_.matches.begin(), static_cast<int>(dice_.below(rumours_.matches.size())))
      ->first;
}

void Asker::send(v1::ClientFrame& frame) {
  std::string bytes;
  append_frame(bytes, frame);
  socket_->receive(bytes);
}

void Asker::read() {
  reader_.feed(socket_->take_output());
  while (const auto bytes = reader_.next()) {
    v1::ServerFrame frame;
    require(parse_frame(*bytes, frame), "the server writes frames");
    if (frame.error().scope() == v1::SCOPE_CHANNEL) excuse_channel(frame.channel());
    if (!frame.has_request()) continue;
    require(!answered_.contains(frame.request()), "no question is answered twice");
    if (unanswered_.erase(frame.request()) == 0) continue;
    answered_.insert(frame.request());
    counts_.answers += frame.has_error() ? 0 : 1;
  }
}

void Asker::excuse_channel(std::uint32_t channel) {
  for (auto& [request, question] : unanswered_)
    question.must_be_answered &= question.channel != channel;
}

void Asker::require_answers() const {
  require(std::ranges::none_of(unanswered_,
                               [](const auto& each) { return each.second.must_be_answered; }),
          "every question is answered");
}

}  // namespace ttt::simulation
