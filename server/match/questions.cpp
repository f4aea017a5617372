#include "match/questions.hpp"

namespace ttt::server {

std::optional<v1::ServerFrame> answer_question(const v1::ClientFrame& frame,
                                               const MatchState& match,
                                               [[maybe_unused]] const Audience& audience) {
  v1::ServerFrame answer;
  switch (frame.body_case()) {
    case v1::ClientFrame::kListSteps:
      match.describe_steps(frame.list_steps().first(), *answer.mutable_step_list());
      return answer;
    default: return std::nullopt;
  }
}

}  // namespace ttt::server
