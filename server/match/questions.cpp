#include "match/questions.hpp"

#include "lc2/text.hpp"

namespace ttt::server {
namespace {

void set_piece(std::string_view whole, std::uint32_t offset, auto& out) {
  constexpr std::size_t kPieceBytes = 56'000;
  out.set_offset(offset);
  out.set_size(static_cast<std::uint32_t>(whole.size()));
  if (offset < whole.size()) out.mutable_piece()->assign(whole.substr(offset, kPieceBytes));
}

std::string serialised(const Game& game) {
  v1::Program out;
  out.set_semantics(game.source.semantics);
  if (game.seed_address) out.set_seed_address(*game.seed_address);
  for (const lc2::Program& program : game.source.programs) {
    v1::Program::Layer& layer = *out.add_layers();
    layer.set_origin(program.origin);
    layer.mutable_words()->Assign(program.words.begin(), program.words.end());
    for (const auto& [name, address] : program.symbols) {
      v1::Program::Label& label = *layer.add_labels();
      label.set_name(name);
      label.set_address(address);
    }
  }
  return out.SerializeAsString();
}

void read_source(const v1::ReadSource& request, const std::vector<SourceFile>& files,
                 v1::SourcePiece& out) {
  out.set_file(request.file());
  out.set_files(static_cast<std::uint32_t>(files.size()));
  if (request.file() >= files.size()) return;
  out.set_name(lc2::printable(files[request.file()].name));
  set_piece(files[request.file()].text, request.offset(), out);
}

}  // namespace

std::optional<v1::ServerFrame> answer_question(const v1::ClientFrame& frame,
                                               const MatchState& match,
                                               [[maybe_unused]] const Audience& audience) {
  v1::ServerFrame answer;
  switch (frame.body_case()) {
    case v1::ClientFrame::kListSteps:
      match.describe_steps(frame.list_steps().first(), *answer.mutable_step_list());
      return answer;
    case v1::ClientFrame::kReadProgram:
      set_piece(serialised(*match.record()->game), frame.read_program().offset(),
                *answer.mutable_program_piece());
      answer.mutable_program_piece()->set_instructions(match.instructions_shown());
      return answer;
    case v1::ClientFrame::kReadSource:
      read_source(frame.read_source(), match.record()->game->source.files,
                  *answer.mutable_source_piece());
      return answer;
    case v1::ClientFrame::kReadRules:
      answer.mutable_rules()->ParseFromString(match.record()->game->source.rules);
      return answer;
    default: return std::nullopt;
  }
}

}  // namespace ttt::server
