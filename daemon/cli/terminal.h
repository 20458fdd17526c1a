#pragma once
#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

#include "daemon/cli/invocation.h"

// What the command line shows to the person who runs it, apart from the report.
namespace emberline {

/// Prints a line such as `emberline: warning: …` to standard error. Control characters in `message`
/// are made visible, since it may quote a profile.
void tell_user(std::string_view prefix, std::string_view message);

bool wants_color(const Invocation& invocation);

/// A progress bar on standard error. It appears only on a terminal, and only once the job has taken
/// long enough to wonder about. It is wiped when this object goes.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `share` goes from 0 to 1.
  void show(const std::string& message, double share);

 private:
  bool enabled_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::string shown_;
};

/// A path within the current folder is shown without it.
std::string short_path(const std::filesystem::path& file);

}  // namespace emberline
