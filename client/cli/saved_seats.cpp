#include "cli/saved_seats.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <google/protobuf/text_format.h>

#include "cli/output.hpp"
#include "lc2/files.hpp"
#include "ttt/protobuf.hpp"

namespace ttt::cli {
namespace {

namespace fs = std::filesystem;
using google::protobuf::TextFormat;

constexpr std::uint32_t kFormat = 1;
constexpr auto kStaleAfter = std::chrono::days(30);

std::vector<fs::path> seat_files(const fs::path& state_directory) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(state_directory / "seats", absent)) {
    if (file.extension() == ".seat") files.push_back(file);
  }
  std::ranges::sort(files, std::greater());
  return files;
}

// Protobuf's text parser drops them. A later ttt writes each field from the start of a line.
std::string unknown_lines_in(const std::string& text) {
  std::istringstream lines(text);
  std::string unknown;
  for (std::string line; std::getline(lines, line);) {
    if (saved::Seat::descriptor()->FindFieldByName(line.substr(0, line.find(':'))) == nullptr) {
      unknown += line + '\n';
    }
  }
  return unknown;
}

}  // namespace

void write_privately(const fs::path& file, std::string_view text) {
  const mode_t usual = umask(077);
  std::error_code reported_by_the_write;
  create_directories(file.parent_path(), reported_by_the_write);
  lc2::write_file(file, text);
  umask(usual);
}

SavedSeat::SavedSeat(const fs::path& state_directory, saved::Seat contents)
    : fields(std::move(contents)),
      file_(state_directory / "seats" /
            fmt::format("{}-{}.seat", std::chrono::system_clock::now().time_since_epoch().count(),
                        getpid())) {
  fields.set_format(kFormat);
}

SavedSeat::SavedSeat(fs::path file) : file_(std::move(file)) {
  const std::string text = lc2::read_text(file_);
  const bool has_only_known = !parse_text(text, fields, UnknownFields::kRefuse);
  const bool is_parsed = has_only_known || !parse_text(text, fields, UnknownFields::kSkip);
  if (!has_only_known) unknown_lines_ = unknown_lines_in(text);
  if (fields.format() > kFormat) throw std::runtime_error("it was written by a newer ttt");
  if (!is_parsed || fields.token().empty()) throw std::runtime_error("it is damaged");
}

std::vector<SavedSeat> SavedSeat::load_all(const fs::path& state_directory) {
  std::vector<SavedSeat> seats;
  for (const fs::path& file : seat_files(state_directory)) {
    try {
      seats.push_back(SavedSeat(file));
    } catch (const std::runtime_error& error) {
      note(fmt::format("skipping {}: {}", file.native(), error.what()));
    }
  }
  return seats;
}

void SavedSeat::remove_stale(const fs::path& state_directory) {
  for (const fs::path& file : seat_files(state_directory)) {
    try {
      if (last_write_time(file) + kStaleAfter < fs::file_time_type::clock::now()) {
        SavedSeat(file).remove();
      }
    } catch (const std::runtime_error&) {
      continue;  // Just removed by its client, or not ours to judge.
    }
  }
}

void SavedSeat::save() const {
  if (file_.empty()) return;
  std::string text;
  if (!TextFormat::PrintToString(fields, &text)) throw std::runtime_error("cannot save the seat");
  write_privately(file_, text + unknown_lines_);
}

void SavedSeat::remove() const {
  std::error_code ignored;
  fs::remove(file_, ignored);
}

}  // namespace ttt::cli
