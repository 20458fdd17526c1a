#pragma once
#include <cstdint>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/memory/lifetimes.h"

namespace emberline {

/// Turns a long stream of allocations and frees into few samples with lifetimes.
///
/// The stream's clock is coarse, so the heap is looked at twice in each period between ticks: when
/// it is at its highest, and at the period's end. What a stack holds at each such moment is exact,
/// and so is the peak. Blocks that one stack allocated and freed between the same moments become
/// one sample. If samples grow too many even so, a period spans several ticks.
///
/// A free names only the *kind* of its block, which is its size and its stack. It is taken to free
/// the latest block of that kind.
class HeapReplay {
 public:
  HeapReplay(LifetimeWriter& out, Holdings& held) : out_(out), held_(held) {}

  /// Kinds are numbered from 0, in the order of these calls.
  void add_kind(std::int64_t size, StackId stack) { held_.keep(kinds_, {size, stack}); }
  std::size_t kind_count() const { return kinds_.size(); }

  void allocate(std::uint32_t kind);
  /// Returns false, and does nothing, if no block of the kind is held.
  bool free(std::uint32_t kind);
  /// Says that the clock now reads `time`, in nanoseconds.
  void tick(std::int64_t time);
  void finish();

 private:
  struct Counts {
    std::int64_t allocated = 0;
    std::int64_t freed = 0;

    bool is_zero() const { return (allocated | freed) == 0; }
  };
  struct Kind {
    std::int64_t size = 0;
    StackId stack{};
    /// The latest of its layers, as an index in `layers_`. 0 is none.
    std::uint32_t top = 0;
    std::int64_t live = 0;
    /// What has happened in this period up to its highest point so far, and since then.
    Counts rising;
    Counts later;
  };
  /// Blocks of one kind that were first seen at `time`, and are still held.
  struct Layer {
    std::int64_t time = 0;
    std::int64_t count = 0;
    std::uint32_t below = 0;
  };
  struct Sum {
    std::int64_t count = 0;
    std::int64_t bytes = 0;
  };

  Counts& later_counts(std::uint32_t kind);
  void end_period(std::int64_t end);
  /// Applies the `counts` of the `touched` kinds at the moment `now`, and clears both.
  void look(std::vector<std::uint32_t>& touched, Counts Kind::* counts, std::int64_t now);
  void push_layer(Kind& kind, std::int64_t count, std::int64_t now);
  void pop_blocks(Kind& kind, std::int64_t count);
  void note_gone(const Kind& kind, std::int64_t since, std::int64_t count);
  /// Writes the samples in `gone_`, as freed at `now` or, with `kNeverFreed`, never.
  void write_gone(std::int64_t now);

  LifetimeWriter& out_;
  Holdings& held_;
  std::vector<Kind> kinds_;
  std::vector<Layer> layers_{Layer{}};
  /// The first of the unused entries of `layers_`, which `below` links.
  std::uint32_t spare_layer_ = 0;
  /// The kinds whose `rising` and whose `later` are not zero.
  std::vector<std::uint32_t> rising_;
  std::vector<std::uint32_t> later_;
  /// By stack, and by the time when the blocks were first seen.
  boost::unordered_flat_map<std::pair<StackId, std::int64_t>, Sum> gone_;
  std::int64_t bytes_ = 0;
  std::int64_t highest_ = 0;
  std::int64_t period_start_ = 0;
  std::int64_t clock_ = 0;
  std::uint64_t events_ = 0;
  std::uint64_t samples_ = 0;
};

}  // namespace emberline
