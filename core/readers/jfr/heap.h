#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/jfr/stacks.h"
#include "core/readers/memory/allocators.h"
#include "core/readers/memory/lifetimes.h"

namespace emberline::jfr {

/// Reads the events about memory that is held: the JDK's old objects, with the label `held_by` for
/// the field that keeps each alive, and async-profiler's live objects and native memory.
class Heap {
 public:
  Heap(ProfileBuilder& out, SampleWriter& samples, Stacks& stacks, Holdings& held)
      : out_(out), samples_(samples), stacks_(stacks), held_(held), allocators_(out) {}

  /// Returns false if the event is of another kind.
  bool read(const Value& event, const Chunk& chunk);
  /// Adds the samples. They come after those of running code, and so do their metrics.
  void finish();

 private:
  /// An allocation of native memory or, if `blocks.count` is 0, a free.
  struct NativeEvent {
    std::int64_t address = 0;
    Blocks blocks;
  };
  /// The objects that were alive at one moment. Each dump of a recording lists them all again.
  struct Census {
    std::int64_t time = INT64_MIN;
    std::vector<Blocks> objects;
  };

  void read_object(const Value& event, const Chunk& chunk, Census& census, Blocks object);
  void add_objects(const Census& census);
  void add_native_memory();

  ProfileBuilder& out_;
  SampleWriter& samples_;
  Stacks& stacks_;
  Holdings& held_;
  AllocatorFrames allocators_;
  Census old_;
  Census live_;
  std::vector<NativeEvent> native_;
};

}  // namespace emberline::jfr
