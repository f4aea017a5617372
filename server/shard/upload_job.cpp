#include "shard/upload_job.hpp"

#include "games/upload.hpp"
#include "ttt/framing.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

// An entered player may have to cross to its event's node, in one frame of a link.
constexpr std::size_t kMostEnteredBytes = 100'000;

void report(const Assembled& assembled, const ReplyTo& asker, Outbox& outbox) {
  outbox.charge(asker, price::of(assembled.bytes, price::kByteAssembled));
  if (assembled.warnings.empty()) return;
  v1::ServerFrame frame;
  frame.mutable_warnings()->set_text(assembled.warnings);
  outbox.answer(asker.unasked(), frame);  // The real answer is yet to come.
}

void assemble_for(SeatRequest& request, const std::vector<SourceFile>& files,
                  const Settings& settings, Outbox& outbox) try {
  Assembled assembled = is_upload(request.game)
                            ? assemble_upload(request.game, files, settings.limits.budgets)
                            : assemble_player(files);
  report(assembled, request.reply_to, outbox);
  request.upload = std::move(assembled.game);
  request.uploaded_player = std::move(assembled.player);
  if (settings.is_cluster) return outbox.to_router(std::move(request));
  outbox.open_here(std::move(request));
} catch (const std::runtime_error& error) {
  outbox.refuse_channel(request.reply_to, {v1::ERROR_CODE_BAD_PROGRAM, error.what()});
}

void assemble_for(Entering& entering, const std::vector<SourceFile>& files,
                  const Settings& /*settings*/, Outbox& outbox) try {
  const Assembled assembled = assemble_player(files);
  const ReplyTo asker = entering.request.reply_to;
  report(assembled, asker, outbox);
  v1::ClientFrame frame;
  parse_frame(entering.request.frame, frame);  // The gateway has, so it cannot fail.
  frame.mutable_organise()->set_assembled(to_stored(*assembled.player).SerializeAsString());
  if (frame.organise().assembled().size() > kMostEnteredBytes)
    throw std::runtime_error("that player is too large to enter; 30,000 words always fit");
  entering.request.frame = frame.SerializeAsString();
  outbox.to_shard(asker.shard, std::move(entering));
} catch (const std::runtime_error& error) {
  outbox.refuse_request(entering.request.reply_to, {v1::ERROR_CODE_BAD_PROGRAM, error.what()});
}

}  // namespace

void carry_out(UploadJob job, const Settings& settings, Outbox& outbox) {
  std::visit([&](auto& request) { assemble_for(request, job.files, settings, outbox); },
             job.request);
}

void turn_away(const UploadJob& job, Outbox& outbox) {
  if (const auto* host = std::get_if<SeatRequest>(&job.request))
    return outbox.refuse_channel(host->reply_to, {v1::ERROR_CODE_BUSY});
  outbox.refuse_request(std::get<Entering>(job.request).request.reply_to, {v1::ERROR_CODE_BUSY});
}

}  // namespace ttt::server
