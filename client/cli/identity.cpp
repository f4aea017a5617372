#include "cli/identity.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/text_format.h>
#include <openssl/sha.h>

#include "cli/codes.hpp"
#include "cli/output.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "ttt/client/servers.hpp"
#include "ttt/protobuf.hpp"

namespace ttt::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kPersonFormat = 1;
constexpr int kMostEventsNoted = 100;

fs::path people_folder() {
  return lc2::state_directory() / "people";
}

// The same for any spelling of one address, and for any order of a list of them.
std::string file_name_for(const Common& common) {
  const client::Dialer dialer = client::dialer_for(common.servers_or_default());
  std::set<std::string> places;
  for (std::size_t at = 0; at < dialer.addresses.size(); ++at) {
    const auto page = dialer.pages.find(at);
    places.insert(fmt::format("{} {} {}", common.tls || dialer.tls ? "tls" : "plain",
                              lc2::to_lower(to_string(dialer.addresses[at])),
                              page == dialer.pages.end() ? "" : page->second.path));
  }
  const std::string all = fmt::to_string(fmt::join(places, "\n"));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(all.data()), all.size(), digest.data());
  return fmt::format("{:02x}.me", fmt::join(digest.begin(), digest.begin() + 16, ""));
}

saved::Person read_person(const fs::path& file) {
  saved::Person fields;
  const bool is_parsed = !parse_text(lc2::read_text(file), fields, UnknownFields::kSkip);
  if (fields.format() > kPersonFormat)
    throw std::runtime_error(file.native() + " was written by a newer ttt");
  if (!is_parsed || fields.secret().empty())
    throw std::runtime_error(file.native() + " is damaged; delete it to start afresh");
  return fields;
}

// Two terminals may play for the first time at once, and must end up with one secret.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() { close(descriptor_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

std::string or_nothing(const auto& get_secret) try {
  return get_secret();
} catch (const std::runtime_error& error) {
  note(fmt::format("you will not be remembered: {}", error.what()));
  return "";
}

}  // namespace

Identity::Identity(const Common& common) {
  if (common.door) {
    fields_.set_secret(common.door->secret);
    return;
  }
  file_ = people_folder() / file_name_for(common);
  fields_.set_format(kPersonFormat);
  fields_.set_servers(common.servers_or_default());
  fields_.set_tls(common.tls);
  fields_.set_ca_file(common.ca_file);
  if (exists(file_)) fields_ = read_person(file_);
}

Common Identity::where_made(const std::string& event, Common common) {
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(people_folder(), absent)) {
    saved::Person fields;
    try {
      fields = read_person(file);
    } catch (const std::runtime_error&) {
      continue;  // It is reported when its own address is dialled.
    }
    if (std::ranges::count(fields.events(), lc2::to_lower(event)) == 0) continue;
    common.servers = fields.servers();
    common.tls = fields.tls();
    common.ca_file = fields.ca_file();
  }
  return common;
}

const std::string& Identity::establish() {
  if (!secret().empty()) return secret();
  const FolderLock lock(lc2::state_directory());
  if (exists(file_)) {
    fields_ = read_person(file_);
  } else {
    replace(make_code(kGroupsInSecret));
  }
  return secret();
}

void Identity::replace(const std::string& secret) {
  fields_.set_secret(secret);
  fields_.clear_events();
  save();
}

void Identity::forget() {
  fields_.clear_secret();
  fs::remove(file_);
}

void Identity::note_event(const std::string& event) {
  if (fields_.events_size() >= kMostEventsNoted) fields_.mutable_events()->DeleteSubrange(0, 1);
  fields_.add_events(event);
  save();
}

void Identity::save() const {
  std::string text;
  if (!file_.empty() && google::protobuf::TextFormat::PrintToString(fields_, &text))
    write_privately(file_, text);
}

std::string secret_if_any(const Common& common) {
  return or_nothing([&] { return Identity(common).secret(); });
}

std::string secret_for_playing(const Common& common) {
  return or_nothing([&] { return Identity(common).establish(); });
}

}  // namespace ttt::cli
