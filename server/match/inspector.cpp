#include "match/inspector.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostRequestsWaiting = 64;

}  // namespace

void Inspector::ask(const v1::ClientFrame& frame, const ReplyTo& reply_to, Outbox& outbox) {
  if (waiting_.size() >= kMostRequestsWaiting)
    return outbox.refuse_request(reply_to, {v1::ERROR_CODE_BUSY});
  InquiryOrRefusal made = frame.has_inspect() ? inquire(frame.inspect(), match_)
                          : frame.has_seek()  ? inquire(frame.seek(), match_)
                                              : inquire(frame.peek(), match_);
  if (const auto* refusal = std::get_if<Refusal>(&made))
    return outbox.refuse_request(reply_to, *refusal);
  waiting_.push_back({reply_to, std::get<0>(std::move(made))});
}

void Inspector::forget(const ReplyTo& viewer, Outbox& outbox) {
  std::erase_if(waiting_, [&](const Waiting& each) {
    // The refusal is not shown, but hands back the room that was held for the answer.
    if (each.reply_to == viewer)
      outbox.refuse_request(each.reply_to, {v1::ERROR_CODE_UNKNOWN_CHANNEL});
    return each.reply_to == viewer;
  });
}

// A long search goes to the back, so that it holds up no other viewer.
void Inspector::run_slice(Context& context) {
  const auto& [reply_to, inquiry] = waiting_.front();
  Cost cost{};
  const std::optional<v1::ServerFrame> answer = inquiry->work(cost);
  context.ledger.charge(reply_to.payer, cost);
  if (!answer) return waiting_.splice(waiting_.end(), waiting_, waiting_.begin());
  context.outbox.answer(reply_to, *answer);
  waiting_.pop_front();
}

}  // namespace ttt::server
