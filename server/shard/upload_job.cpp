#include "shard/upload_job.hpp"

#include "games/upload.hpp"
#include "ttt/names.hpp"

namespace ttt::server {

void carry_out(UploadJob job, const Settings& settings, Outbox& outbox) {
  SeatRequest& request = job.request;
  Assembled assembled;
  try {
    assembled = is_upload(request.game)
                    ? assemble_upload(request.game, job.files, settings.limits.budgets)
                    : assemble_player(job.files);
  } catch (const std::runtime_error& error) {
    return outbox.refuse_channel(request.reply_to, {v1::ERROR_CODE_BAD_PROGRAM, error.what()});
  }
  outbox.charge(request.reply_to, price::of(assembled.bytes, price::kByteAssembled));
  if (!assembled.warnings.empty()) {
    v1::ServerFrame frame;
    frame.mutable_warnings()->set_text(assembled.warnings);
    outbox.answer(request.reply_to.unasked(), frame);  // The real answer is yet to come.
  }
  request.upload = std::move(assembled.game);
  request.uploaded_player = std::move(assembled.player);
  if (settings.is_cluster) return outbox.to_router(std::move(request));
  outbox.open_here(std::move(request));
}

}  // namespace ttt::server
