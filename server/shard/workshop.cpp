#include "shard/workshop.hpp"

#include "games/upload.hpp"

namespace ttt::server {

void carry_out(Commission commission, const Settings& settings, Outbox& outbox) {
  SeatRequest& request = commission.request;
  Assembled assembled;
  try {
    assembled = assemble_upload(request.game, commission.files, settings.limits.budgets);
  } catch (const std::runtime_error& error) {
    return outbox.refuse_channel(request.reply_to, {v1::ERROR_CODE_BAD_PROGRAM, error.what()});
  }
  outbox.charge(request.reply_to, price::of(assembled.game->upload_bytes, price::kByteAssembled));
  if (!assembled.warnings.empty()) {
    ReplyTo aside = request.reply_to;  // The answer is yet to come.
    aside.reserved_bytes = 0;
    aside.request.reset();
    v1::ServerFrame frame;
    frame.mutable_warnings()->set_text(assembled.warnings);
    outbox.answer(aside, frame);
  }
  request.upload = std::move(assembled.game);
  settings.is_cluster ? outbox.to_router(std::move(request)) : outbox.open_here(std::move(request));
}

}  // namespace ttt::server
