#pragma once
#include <cstdint>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/frames.h"
#include "core/readers/common/samples.h"
#include "core/readers/reader.h"

namespace emberline::julia {

/// Holds the call tree of a Julia profile until its frames are known, and then makes stacks. Each
/// node has a "site": one frame, or the chain of inlined frames at one address.
///
/// Frames of Julia's C runtime are hidden by default, which would also hide garbage collection and
/// dynamic dispatch. So that work is flagged on the nearest Julia caller, but only in the stacks
/// where it happens: `f` has `kGcFrame` in `main;f;jl_gc_alloc`, and not in `main;f;g`.
class CallTree {
 public:
  /// A node of this tree, not a stack of the profile. `Node::empty` is the root.
  using Node = StackId;

  CallTree(ReadContext& context, Holdings& held) : context_(context), held_(held) {}

  /// Returns the number of a new site, from 1. Until it is defined, a site is an unknown C frame.
  std::uint32_t new_site();
  /// Sets the frames of a site, outermost first.
  void define(std::uint32_t site, std::vector<FrameText> frames);
  /// Returns the child of `parent` that has this site, and adds it if it is new.
  Node child(Node parent, std::uint32_t site) { return held_.push(nodes_, parent, site); }

  /// Returns the profile's stack for a node. The sites from the root to it must not be defined
  /// later.
  StackId stack_of(Node leaf);

 private:
  static constexpr std::uint8_t kRuntimeWork = kGcFrame | kDispatchFrame;
  struct Site {
    std::vector<Frame> frames{{.flags = kNativeFrame}};
  };

  /// Returns the site's location. On entry, `below` has the flags of the C frames that the site
  /// calls. On return, it has the flags that no Julia frame has taken yet, for the site's caller.
  LocationId location_of(std::uint32_t site, std::uint8_t& below);

  ReadContext& context_;
  Holdings& held_;
  StackBuilder nodes_;
  std::vector<Site> sites_{Site{}};
  // These cache `location_of` and `stack_of`. The second part of each key is `below`.
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint8_t>,
                            std::pair<LocationId, std::uint8_t>>
      locations_;
  boost::unordered_flat_map<std::pair<Node, std::uint8_t>, StackId> stacks_;
};

/// Makes samples from a tree that gives each node's total count, in preorder. A node's self count
/// is its total minus the totals of its children.
class TreeCounts {
 public:
  TreeCounts(ReadContext& context, CallTree& tree);

  std::size_t depth() const { return open_.size(); }
  /// Starts a child of the innermost open node. Site 0 adds no frame to the stack.
  void open(std::uint32_t site, std::int64_t total);
  /// Finishes open nodes until `depth` remain, and adds a sample for each that has a self count.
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
