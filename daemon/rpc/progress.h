#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "daemon/rpc/server.h"

namespace emberline {

/// Reports a job to the client as LSP's work-done progress, which begins when this object is made
/// and ends when it goes. Without a token nothing is sent.
class WorkDoneProgress {
 public:
  WorkDoneProgress(Server& server, std::optional<ProgressToken> token, const std::string& title)
      : server_(server), token_(std::move(token)) {
    send({ProgressKind::begin, title, {}, 0});
  }
  WorkDoneProgress(const WorkDoneProgress&) = delete;
  WorkDoneProgress& operator=(const WorkDoneProgress&) = delete;
  ~WorkDoneProgress() { send({ProgressKind::end}); }  // NOLINT(bugprone-exception-escape)

  /// `share` goes from 0 to 1. A report that would look like the last one is not sent.
  void report(const std::string& message, double share) {
    const auto percent = static_cast<std::uint32_t>(share * 100);
    if (std::pair(message, percent) == last_) return;
    last_ = {message, percent};
    send({ProgressKind::report, {}, message, percent});
  }

 private:
  void send(WorkDone value) {
    if (token_) server_.notify<Progress>({*token_, std::move(value)});
  }

  Server& server_;
  std::optional<ProgressToken> token_;
  std::pair<std::string, std::uint32_t> last_;
};

}  // namespace emberline
