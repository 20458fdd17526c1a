#include "daemon/record/work_folder.h"

#include <algorithm>
#include <mutex>
#include <random>
#include <set>

#include <boost/json/parse.hpp>

#include "core/io/pending_file.h"

namespace emberline::record {
namespace {

namespace fs = std::filesystem;

std::mutex scratch_mutex;
std::set<fs::path> scratch_folders;

}  // namespace

void write_file(const fs::path& file, std::string_view text) {
  PendingFile pending(file);
  pending.write(text);
  pending.commit(PendingFile::Sync::no);
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files{fs::directory_iterator(folder), fs::directory_iterator()};
  std::ranges::sort(files);
  return files;
}

Json read_json_object(const fs::path& file) {
  std::error_code damaged;
  Json json = boost::json::parse(read_source(file).value_or(""), damaged);
  return json.is_object() ? json : boost::json::object();
}

fs::path make_unique_folder(const fs::path& parent, const std::string& prefix) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz0123456789";
  fs::create_directories(parent);
  std::random_device random;
  while (true) {
    std::string name = prefix;
    for (int i = 0; i < 6; ++i) name += kLetters[random() % kLetters.size()];
    if (!fs::create_directory(parent / name)) continue;
    fs::permissions(parent / name, fs::perms::owner_all);
    return fs::absolute(parent / name);
  }
}

ScratchFolder::ScratchFolder(fs::path path) : path_(std::move(path)) {
  const std::scoped_lock lock(scratch_mutex);
  scratch_folders.insert(path_);
}

ScratchFolder::~ScratchFolder() {
  const std::scoped_lock lock(scratch_mutex);
  std::error_code ignored;
  if (scratch_folders.erase(path_) > 0) fs::remove_all(path_, ignored);
}

void ScratchFolder::keep() {
  const std::scoped_lock lock(scratch_mutex);
  scratch_folders.erase(path_);
}

void ScratchFolder::abandon_all() {
  const std::scoped_lock lock(scratch_mutex);
  std::error_code ignored;
  for (const fs::path& folder : scratch_folders) fs::remove_all(folder, ignored);
}

}  // namespace emberline::record
