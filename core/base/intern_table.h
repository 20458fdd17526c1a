#pragma once
#include <cstdint>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/base/growth.h"

namespace emberline {

/// Finds the row of a table that equals a new one, so that equal rows get one id. It holds only ids
/// and hashes, and never reads the table in order to grow. Row 0 cannot be in it.
template <class Id>
class InternTable {
 public:
  /// The row that `same(id)` accepts; failing that `fresh`, which is remembered.
  template <class Same>
  Id find_or_add(Id fresh, std::size_t hash, const Same& same) {
    const auto short_hash = static_cast<std::uint32_t>(hash);
    const auto found = hashed_.find(Wanted<Same>{short_hash, same});
    if (found != hashed_.end()) return found->id;
    hashed_.insert({short_hash, fresh});
    return fresh;
  }

  /// The same, where equal rows have the same small `hint`, such as the id of their name. A row
  /// that is the first with its hint needs no hash, which in a large table saves a cache miss.
  template <class Hash, class Same>
  Id find_or_add(Id fresh, std::size_t hint, const Hash& hash, const Same& same) {
    if (hint >= first_.size()) {
      constexpr std::size_t kAhead = 1024;
      make_room(first_, hint + kAhead - first_.size());
      first_.resize(hint + kAhead);
    }
    Id& first = first_[hint];
    if (first == Id{}) return first = fresh;
    return same(first) ? first : find_or_add(fresh, hash(), same);
  }

 private:
  struct Entry {
    std::uint32_t hash;
    Id id;
  };
  template <class Same>
  struct Wanted {
    std::uint32_t hash;
    const Same& same;
  };
  struct ByHash {
    using is_transparent = void;

    std::size_t operator()(const auto& either) const { return either.hash; }
    bool operator()(const Entry& a, const Entry& b) const { return a.id == b.id; }
    template <class Same>
    bool operator()(const Wanted<Same>& wanted, const Entry& entry) const {
      return wanted.hash == entry.hash && wanted.same(entry.id);
    }
  };

  std::vector<Id> first_;
  boost::unordered_flat_set<Entry, ByHash, ByHash> hashed_;
};

}  // namespace emberline
