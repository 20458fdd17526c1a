#include "core/base/cache.h"

#include "core/base/error.h"

namespace emberline {
namespace {

/// Eviction scans all entries, so their number is bounded however small the values are.
constexpr std::size_t kMostEntries = 256;

}  // namespace

Cache::Value Cache::get_erased(const std::string& key, const std::stop_token& stop,
                               const std::function<Value()>& make, SizeOf size_of) {
  std::unique_lock lock(mutex_);
  made_.wait(lock, stop, [&] {
    const auto entry = entries_.find(key);
    return entry == entries_.end() || entry->second.value;
  });
  throw_if_stopped(stop);
  // The iterator stays valid while the lock is released, because an entry with no value is removed
  // only by the call that is computing it.
  const auto [entry, is_new] = entries_.try_emplace(key);
  entry->second.last_use = ++clock_;
  if (!is_new) return entry->second.value;

  evict();
  lock.unlock();
  Value value;
  try {
    value = make();
  } catch (...) {
    lock.lock();
    entries_.erase(entry);
    made_.notify_all();
    throw;
  }
  lock.lock();
  entry->second = {value, size_of, ++clock_};
  evict();
  made_.notify_all();
  return value;
}

void Cache::make_room(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  evict(bytes);
}

void Cache::forget(std::string_view key_prefix) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) {
    return entry.second.value && entry.first.starts_with(key_prefix);
  });
}

void Cache::set_budget(std::size_t budget) {
  const std::scoped_lock lock(mutex_);
  budget_ = budget;
  evict();
}

std::size_t Cache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return held_bytes();
}

std::size_t Cache::held_bytes() const {
  std::size_t sum = 0;
  for (const auto& [key, entry] : entries_) {
    if (entry.value) sum += key.size() + entry.size_of(entry.value.get());
  }
  return sum;
}

void Cache::evict(std::size_t room) {
  while (entries_.size() > kMostEntries || held_bytes() + room > budget_) {
    auto oldest = entries_.end();
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      // Dropping a value that a request or another entry still holds would free nothing.
      if (entry->second.value.use_count() == 1 &&
          (oldest == entries_.end() || entry->second.last_use < oldest->second.last_use)) {
        oldest = entry;
      }
    }
    if (oldest == entries_.end()) return;
    entries_.erase(oldest);
  }
}

}  // namespace emberline
