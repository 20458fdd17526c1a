#pragma once
#include <atomic>
#include <functional>
#include <optional>
#include <stop_token>

#include "core/platform/thread.h"
#include "daemon/operations/open.h"

namespace emberline {

/// While a load takes long, this loads ever longer beginnings of the same file on another thread.
/// So it works with each reader that can make sense of a file that is cut short, and with no help
/// from it.
class Previews {
 public:
  /// Does nothing unless `show` is set and the request is for one file.
  Previews(LoadRequest request, ShowPartial show);
  /// Abandons the load that is under way, and waits for its thread.
  ~Previews() { ended_.request_stop(); }
  Previews(const Previews&) = delete;
  Previews& operator=(const Previews&) = delete;

  /// Tells how much of the file the real load has read, from 0 to 1.
  void set_share(double share) { share_ = share; }

 private:
  void run(LoadRequest request, const ShowPartial& show) const;

  std::atomic<double> share_ = 0;
  std::stop_source ended_;
  std::optional<platform::Thread> thread_;
};

}  // namespace emberline
