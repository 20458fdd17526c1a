#pragma once
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>

#include "core/base/error.h"

namespace emberline {

/// Works each key's value out once, and keeps it for good. Unlike a `Cache` it drops nothing, so a
/// reference to a value lives as long as the memo. It may be used on any thread.
template <class Key, class Value>
class Memo {
 public:
  /// Calls `make()` on this thread if the key is new. Other callers wait for that value, and throw
  /// if their `stop` is requested meanwhile. If `make` throws, the next caller tries again.
  template <class Make>
  const Value& get(const Key& key, const std::stop_token& stop, const Make& make) {
    std::unique_lock lock(mutex_);
    made_.wait(lock, stop, [&] { return !values_.contains(key) || values_.at(key); });
    throw_if_stopped(stop);
    const auto [entry, is_new] = values_.try_emplace(key);
    if (!is_new) return *entry->second;
    lock.unlock();
    try {
      Value value = make();
      lock.lock();
      made_.notify_all();
      return entry->second.emplace(std::move(value));
    } catch (...) {
      if (!lock) lock.lock();
      values_.erase(entry);
      made_.notify_all();
      throw;
    }
  }

  /// The value if it has been made, and otherwise null.
  const Value* known(const Key& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(key);
    return found != values_.end() && found->second ? &*found->second : nullptr;
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any made_;
  /// A value is absent while it is being made.
  std::map<Key, std::optional<Value>> values_;
};

}  // namespace emberline
