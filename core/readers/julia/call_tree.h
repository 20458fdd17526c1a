#pragma once
#include <cstdint>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/frames.h"
#include "core/readers/common/samples.h"
#include "core/readers/reader.h"

namespace emberline::julia {

/// Julia's frames and the tree of calls among them. Work that C frames do for the collector or for
/// dispatch is flagged on the nearest Julia caller, in just the stacks where it happens.
class CallTree {
 public:
  /// A node; `empty` is the root.
  using Node = StackId;

  CallTree(ReadContext& context, Holdings& held) : context_(context), held_(held) {}

  /// The number of a frame, or of an address's chain of inlined frames; `define` gives it meaning.
  std::uint32_t new_site();
  /// `frames` is outermost first. An unknown frame has no name.
  void define(std::uint32_t site, std::vector<FrameText> frames);
  Node child(Node parent, std::uint32_t site) { return held_.push(nodes_, parent, site); }

  /// Call it only once the sites on the way are defined.
  StackId stack_of(Node leaf);

 private:
  static constexpr std::uint8_t kWork = kGcFrame | kDispatchFrame;
  struct Site {
    std::vector<Frame> frames{{.flags = kNativeFrame}};
  };

  /// `below` is the work of the C frames under the site, and becomes that for its caller.
  LocationId location_of(std::uint32_t site, std::uint8_t& below);

  ReadContext& context_;
  Holdings& held_;
  StackBuilder nodes_;
  std::vector<Site> sites_{Site{}};
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint8_t>,
                            std::pair<LocationId, std::uint8_t>>
      locations_;
  boost::unordered_flat_map<std::pair<Node, std::uint8_t>, StackId> stacks_;
};

/// Turns the totals of a tree, given in preorder, into samples of each node's self count.
class TreeCounts {
 public:
  TreeCounts(ReadContext& context, CallTree& tree);

  std::size_t depth() const { return open_.size(); }
  /// Site 0 adds no frame.
  void open(std::uint32_t site, std::int64_t total);
  void close_to(std::size_t depth);
  void set_labels(LabelSetId labels) { labels_ = labels; }
  SampleWriter& samples() { return samples_; }

 private:
  struct Open {
    CallTree::Node node;
    std::int64_t self;
  };

  ReadContext& context_;
  CallTree& tree_;
  SampleWriter samples_;
  std::size_t metric_;
  LabelSetId labels_{};
  std::vector<Open> open_;
};

}  // namespace emberline::julia
