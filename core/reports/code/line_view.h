#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/history/evidence.h"
#include "core/reports/selection.h"
#include "core/view/analysis.h"
#include "core/view/costs.h"

namespace emberline {

/// A partition of the frames into groups, such as recorded lines, with the cost of each group.
/// Group 0 holds the frames that have no file.
struct GroupCosts {
  Column<FrameId, std::uint32_t> group_of;
  /// Indexed by group.
  std::vector<Cost> costs;
  RepeatTable repeats;

  std::size_t bytes() const { return bytes_of(group_of) + bytes_of(costs) + repeats.bytes(); }
};

/// The runs whose lines are placed separately. A comparison of two time ranges has one, since both
/// ranges ran the same code.
std::span<const Run> runs_of(const Analysis& analysis);
/// The part of a weight that belongs to one of those runs.
Weight part_of(const Analysis& analysis, Run run, Weight weight);
/// Adds that part of `cost` to `sum`. The runs must be added in order.
void add_part(const Analysis& analysis, Run run, const Cost& cost, Cost& sum);

/// A cost that is summed run by run.
struct PlacedCost : Cost {
  RepeatCosts repeats;

  void add(const Analysis& analysis, Run run, const Cost& cost, const RepeatCosts& of_repeats);
  Costs reported(const Analysis& analysis) const;
};

/// An analysis narrowed to a context. It holds the work that the `FileReport`s of all files share.
/// Like an `Analysis`, it serves one request.
class LineView {
 public:
  LineView(Analysis analysis, const Selection& context);

  Analysis analysis;
  /// The weights of only those samples that pass through the context.
  std::shared_ptr<const Weights> weights;

  /// Returns the total cost of the context. In a comparison, it is the cost of the heavier side.
  std::int64_t in_view() const;
  LineQuality quality() const { return analysis.profile().metadata.line_quality; }

  /// These return the cost of every recorded line, and of every function. Each takes one pass over
  /// the frame tree and is cached, so a report on a second file needs no further pass.
  std::shared_ptr<const GroupCosts> by_line() const;
  std::shared_ptr<const GroupCosts> by_function() const;

  /// Charges each sample to the innermost of its frames that lies in one of the recorded `paths`,
  /// and returns what each frame is charged. A frame without a line is passed over, unless no
  /// caller in the profile has one. It takes one pass, and is cached.
  struct Charges {
    Column<FrameId, Weight> frames;
    std::size_t bytes() const { return bytes_of(frames); }
  };
  std::shared_ptr<const Charges> charge_to_innermost(std::vector<StringId> paths) const;

 private:
  template <class KeyOf>
  std::shared_ptr<const GroupCosts> grouped(const std::string& name, KeyOf key_of) const;

  /// The part of a cache key that names the context.
  std::string key_;
};

}  // namespace emberline
