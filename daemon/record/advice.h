#pragma once
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/platform/system.h"

// What to tell a user whose machine cannot record. Emberline itself changes no setting.
namespace emberline::record {

/// A profiler cannot be used, and none of the program has run, so another profiler may be tried.
class Unavailable : public Error {
 public:
  explicit Unavailable(const std::string& message, bool lacks_tool = false)
      : Error(ErrorKind::bad_input, message), lacks_tool_(lacks_tool) {}

  /// Whether naming the tool's folder could mend it.
  bool lacks_tool() const { return lacks_tool_; }

 private:
  bool lacks_tool_;
};

/// Says that a program was not found and, for a known tool, which command installs it here.
Unavailable not_installed(std::string_view program);

/// How to install a known tool, as in "install it with `brew install go`". It is empty for any
/// other program. `os_release` is the text of Linux's /etc/os-release.
std::string how_to_install(std::string_view tool, platform::System system,
                           std::string_view os_release);

/// Whether a profiler's complaint says that the system did not permit it.
bool is_refusal(std::string_view complaint);
/// How to let perf's events be used. `level` is the highest `perf_event_paranoid` that will do.
std::string how_to_allow_perf_events(int level);
/// How to let a sampler read the memory of a program that it starts, or of any process.
std::string how_to_allow_reading(bool attaches);

}  // namespace emberline::record
