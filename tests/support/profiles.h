#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/platform/system.h"
#include "core/view/analysis.h"

// Profiles as text, in and out, so that a new case is one row of a table.
namespace emberline::test {

/// Stacks are separated by `,`. Each is its frames, root first, then a weight, then `key=value`
/// labels: `main@3 parse@10 5 user=ann, main@4 2`. A frame is `name`, `name@line` or
/// `name@file:line`; the file defaults to `a.c`. `outer|inner` is one location with an inlined
/// call. The metric is `samples`.
std::shared_ptr<const Profile> profile_of(std::string_view stacks);

/// The stacks that a view leaves, merged and sorted, with pprof's printed names:
/// `main;parse 5, main 2` comes out as `main 2, main;parse 5`.
std::string stacks_as_text(const Analysis& analysis);

/// The table in its order: `parse=5/5 main=2/7`, as name=self/total.
std::string top_as_text(const Analysis& analysis);

/// On Windows, making a symbolic link takes a privilege that few users have.
inline constexpr bool kCanMakeLinks = !platform::kIsWindows;

/// A file under testdata/.
std::filesystem::path testdata(const std::string& name);

/// A new folder that is removed with this object.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Makes the folders on the way, and returns the file's path.
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string read_whole(const std::filesystem::path& path);

}  // namespace emberline::test
