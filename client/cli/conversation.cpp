#include "cli/conversation.hpp"

namespace ttt::cli {

void Conversation::open_event(const std::string& event) {
  v1::ClientFrame request;
  request.mutable_watch()->set_match(event);
  channel_ = session().open(std::move(request));
  is_opening_ = true;
  run_again();
}

v1::ServerFrame Conversation::ask(v1::ClientFrame question,
                                  std::vector<client::UploadFile> upload) {
  session().set_upload(std::move(upload));
  session().ask(channel_, std::move(question));
  run_again();
  return answer_;
}

void Conversation::on_update(ChannelId /*channel*/, std::string_view /*display*/,
                             const v1::State* /*state*/) {
  if (std::exchange(is_opening_, false)) finish(0);
}

void Conversation::on_answer(ChannelId /*channel*/, const v1::ServerFrame& answer) {
  note_progress();
  answer_ = answer;
  finish(0);
}

void Conversation::on_failed(const client::Hangup& why) {
  has_lost_server_ = true;
  Errand::on_failed(why);
}

void Conversation::on_list(const v1::MatchList& list) {
  v1::ServerFrame answer;
  *answer.mutable_match_list() = list;
  on_answer(0, answer);
}

}  // namespace ttt::cli
