#include "cli/download.hpp"

#include "cli/visit.hpp"

namespace ttt::cli {
namespace {

class Download final : public Errand {
 public:
  Download(const Common& common, const v1::Watch& match, Wanted wanted, MatchCopy& copy)
      : Errand(common), wanted_(wanted), copy_(copy) {
    v1::ClientFrame request;
    *request.mutable_watch() = match;
    session().open(std::move(request));
  }

 private:
  void on_opened(ChannelId /*channel*/, const v1::Opened& opened) override {
    copy_.opened = opened;
  }

  // A live match may move on meanwhile. The copy ends where it stood when first caught up
  // with.
  void on_update(ChannelId channel, std::string_view display, const v1::State* state) override {
    if (is_caught_up_) return;
    note_progress();
    copy_.display += display;
    if (state == nullptr) return;
    copy_.state = *state;
    is_caught_up_ = true;
    session().list_steps(channel, 0);
  }

  void on_steps(ChannelId channel, const v1::StepList& page) override {
    note_progress();
    std::vector<v1::Step>& steps = copy_.steps;
    steps.insert(steps.end(), page.steps().begin(), page.steps().end());
    if (steps.size() < page.total() && !page.steps().empty()) {
      return session().list_steps(channel, static_cast<std::uint32_t>(steps.size()));
    }
    std::erase_if(
        steps, [this](const v1::Step& step) { return step.display_end() > copy_.display.size(); });
    if (steps.empty()) return fail("the server sent no steps");
    if (wanted_ == Wanted::kProgramToo) return read_program(channel);
    if (!copy_.opened.has_rules()) return finish(0);
    v1::ClientFrame question;
    question.mutable_read_rules();
    session().ask(channel, std::move(question));
  }

  void read_program(ChannelId channel) {
    v1::ClientFrame question;
    question.mutable_read_program()->set_offset(static_cast<std::uint32_t>(program_bytes_.size()));
    session().ask(channel, std::move(question));
  }

  void read_source(ChannelId channel, std::uint32_t file, std::size_t offset) {
    v1::ClientFrame question;
    question.mutable_read_source()->set_file(file);
    question.mutable_read_source()->set_offset(static_cast<std::uint32_t>(offset));
    session().ask(channel, std::move(question));
  }

  void on_answer(ChannelId channel, const v1::ServerFrame& answer) override {
    note_progress();
    if (answer.has_rules()) {
      copy_.rules = answer.rules();
      return finish(0);
    }
    if (answer.has_program_piece()) return take(channel, answer.program_piece());
    take(channel, answer.source_piece());
  }

  void take(ChannelId channel, const v1::ProgramPiece& piece) {
    program_bytes_ += piece.piece();
    copy_.instructions = piece.instructions();
    if (program_bytes_.size() < piece.size() && !piece.piece().empty())
      return read_program(channel);
    if (!copy_.program.ParseFromString(program_bytes_) || copy_.program.layers().empty())
      return fail("the server sent no program");
    read_source(channel, 0, 0);
  }

  void take(ChannelId channel, const v1::SourcePiece& piece) {
    if (piece.file() >= piece.files()) return finish(0);
    if (piece.file() == 0) copy_.outermost_file = piece.name();
    const std::string& text = copy_.files[piece.name()] += piece.piece();
    const bool has_more = text.size() < piece.size() && !piece.piece().empty();
    if (has_more) return read_source(channel, piece.file(), text.size());
    read_source(channel, piece.file() + 1, 0);
  }

  void on_refused(ChannelId channel, const v1::Error& error) override {
    if (!copy_.steps.empty() && error.code() == v1::ERROR_CODE_BAD_REQUEST)
      return fail("this server is too old to send a match's program; its operator can upgrade it");
    Errand::on_refused(channel, error);
  }

  Wanted wanted_;
  MatchCopy& copy_;
  std::string program_bytes_;
  bool is_caught_up_ = false;
};

}  // namespace

MatchCopy download(const Common& common, const v1::Watch& match, Wanted wanted) {
  MatchCopy copy;
  Download(common, match, wanted, copy).run();
  return copy;
}

}  // namespace ttt::cli
