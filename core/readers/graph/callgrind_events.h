#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/readers/common/samples.h"
#include "core/readers/graph/callgrind_dialects.h"
#include "core/readers/reader.h"

namespace emberline::callgrind {

/// Turns a callgrind file's events into metrics. Times become nanoseconds and sizes become bytes.
/// An event's unit comes from the first of these that has one, and is otherwise a count:
///
///     events: Time_(10ns)                       the end of its name
///     event: curB : currently allocated Bytes   the end of its long name
///     events: Ticks                             the writer's `Dialect`
///     events: Nanoseconds                       its whole name
class Events {
 public:
  /// One column of a line of costs. Multiplying a cost by `factor` gives the metric's value.
  struct Column {
    std::size_t metric = 0;
    std::int64_t factor = 1;
  };

  Events(ReadContext& context, Holdings& held) : context_(context), held_(held) {}

  /// Takes the value of an `events:` line, which starts a part of the file.
  void list(std::string_view names);
  /// Takes the value of an `event:` line, such as `S = Ir + 2 Dr : a long name`.
  void describe(std::string_view text);
  bool are_listed() const { return !listed_.empty(); }

  /// Returns the columns of the current part, and adds their metrics if they are new. Call it only
  /// at a line of costs, because header lines come in any order.
  const std::vector<Column>& columns(const Dialect& dialect) {
    if (!is_resolved_) resolve(dialect);
    return columns_;
  }
  /// Fills in the derived events of `costs`, which has one element for each metric.
  void derive(std::vector<std::int64_t>& costs) const;

 private:
  /// An event that is a weighted sum of other events.
  struct Derived {
    std::string name;
    std::vector<std::pair<std::string, std::int64_t>> terms;
    std::size_t metric = 0;
    /// Each part adds `costs[metric] / divisor * factor`.
    struct Part : Column {
      std::int64_t divisor = 1;
    };
    std::vector<Part> parts;
  };

  void resolve(const Dialect& dialect);
  void resolve(Derived& event);

  ReadContext& context_;
  Holdings& held_;
  SampleWriter samples_{context_.out};
  std::vector<std::string> listed_;
  std::map<std::string, std::string, std::less<>> long_names_;
  std::vector<Derived> derived_;
  std::size_t term_count_ = 0;

  bool is_resolved_ = false;
  std::vector<Column> columns_;
  /// Every event that has a metric so far.
  std::map<std::string, Column, std::less<>> known_;
};

}  // namespace emberline::callgrind
