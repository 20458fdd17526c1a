#pragma once
#include <cstdint>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/base/growth.h"

namespace emberline {

/// A hash index over a table that the caller owns, used to give equal entries one id. The index
/// holds only ids and their hashes, so an entry is not stored twice, and rehashing never reads the
/// table. Id 0 means "none" and cannot be added.
template <class Id>
class InternTable {
 public:
  /// Returns the known id with this hash for which `same(id)` is true. If there is none, it records
  /// and returns `fresh`, the id under which the caller will store the new entry.
  template <class Same>
  Id find_or_add(Id fresh, std::size_t hash, const Same& same) {
    const auto short_hash = static_cast<std::uint32_t>(hash);
    const auto found = hashed_.find(Probe<Same>{short_hash, same});
    if (found != hashed_.end()) return found->id;
    hashed_.insert({short_hash, fresh});
    return fresh;
  }

  /// A faster form for when equal entries have the same small integer `hint`, such as the id of
  /// their name. The first entry with each hint is kept in a plain array, and `hash()` is called
  /// only for the others. In a large table that saves a cache miss for most entries. Use only one
  /// of the two forms on an index.
  template <class Hash, class Same>
  Id find_or_add(Id fresh, std::size_t hint, const Hash& hash, const Same& same) {
    if (hint >= first_with_hint_.size()) {
      constexpr std::size_t kAhead = 1024;
      make_room(first_with_hint_, hint + kAhead - first_with_hint_.size());
      first_with_hint_.resize(hint + kAhead);
    }
    Id& first = first_with_hint_[hint];
    if (first == Id{}) return first = fresh;
    return same(first) ? first : find_or_add(fresh, hash(), same);
  }

 private:
  struct Entry {
    std::uint32_t hash;
    Id id;
  };
  /// The key of a look-up, which stands for an entry that has no id yet.
  template <class Same>
  struct Probe {
    std::uint32_t hash;
    const Same& same;
  };
  /// Serves as both the hash function and the equality of the set.
  struct ByHash {
    using is_transparent = void;

    std::size_t operator()(const auto& either) const { return either.hash; }
    bool operator()(const Entry& a, const Entry& b) const { return a.id == b.id; }
    template <class Same>
    bool operator()(const Probe<Same>& probe, const Entry& entry) const {
      return probe.hash == entry.hash && probe.same(entry.id);
    }
  };

  std::vector<Id> first_with_hint_;
  boost::unordered_flat_set<Entry, ByHash, ByHash> hashed_;
};

}  // namespace emberline
