// An errand that asks one thing after another, and waits for each answer. Every call throws
// std::runtime_error if the server refuses or cannot be reached.
#pragma once

#include "cli/visit.hpp"

namespace ttt::cli {

class Conversation final : public Errand {
 public:
  using Errand::Errand;
  using Errand::page_url;

  // Later questions go to this event.
  void open_event(const std::string& event);
  v1::ServerFrame ask(v1::ClientFrame question, std::vector<client::UploadFile> upload = {});
  // After a refusal the conversation can go on, but not after this.
  bool has_lost_server() const { return has_lost_server_; }

 private:
  void on_connected() override { require_revision("this"); }
  void on_update(ChannelId channel, std::string_view display, const v1::State* state) override;
  void on_answer(ChannelId channel, const v1::ServerFrame& answer) override;
  void on_list(const v1::MatchList& list) override;
  void on_failed(const client::Hangup& why) override;

  ChannelId channel_ = 0;
  v1::ServerFrame answer_;
  bool is_opening_ = false;
  bool has_lost_server_ = false;
};

}  // namespace ttt::cli
