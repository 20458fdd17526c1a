#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "core/history/source_version.h"

namespace emberline {

struct KeptText {
  SourceVersion version;
  /// A checksum of the path of the local file that the text belongs to.
  std::string home;
  /// The text is known to be the recorded one, so nothing needs to be searched again.
  bool is_settled = false;
  /// Otherwise, a checksum of the repository's state when it was searched in vain, if it was.
  std::string searched;
};

/// The recorded texts of one run's source files, kept in memory and in the user's cache folder.
/// They let costs follow uncommitted code after a restart. docs/changed-code.md has the format.
///
/// The folder may be deleted, damaged or read-only at any time. That is never an error: a text is
/// then looked for again. The object may be used on any thread.
class KeptTexts {
 public:
  /// `emberline/texts` in the user's cache folder, or an empty path if there is no such folder.
  static std::filesystem::path usual_folder();
  static constexpr std::uint64_t kMostBytes = std::uint64_t{256} << 20;

  /// Nothing is written if `folder` or `fingerprint` is empty. To stay within `most_bytes`, the
  /// texts of the runs that were used longest ago are removed.
  KeptTexts(const std::filesystem::path& folder, std::string fingerprint,
            std::uint64_t most_bytes = kMostBytes);

  const std::string& fingerprint() const { return fingerprint_; }

  std::optional<KeptText> find(std::string_view recorded_path);
  void keep(std::string_view recorded_path, const KeptText& kept);
  /// Does nothing if a text is kept for that path already.
  void keep_if_new(std::string_view recorded_path, const KeptText& kept);

 private:
  std::optional<KeptText> read(const std::string& name) const;
  void write(const std::string& name, const KeptText& kept);
  void make_room() const;

  std::string fingerprint_;
  /// This run's own folder. It is empty if nothing is to be written.
  std::filesystem::path folder_;
  std::uint64_t most_bytes_;
  std::recursive_mutex mutex_;
  std::map<std::string, std::optional<KeptText>> known_;
  std::uint64_t bytes_written_ = 0;
};

}  // namespace emberline
