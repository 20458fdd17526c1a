#pragma once
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

namespace emberline {

/// Keeps computed results by key within a budget of bytes, and evicts the least recently used
/// first. A value that someone else still holds is never evicted, so the cache can exceed its
/// budget for a while. All methods may be called from any thread.
class Cache {
 public:
  static constexpr std::size_t kDefaultBudget = std::size_t{256} << 20;

  explicit Cache(std::size_t budget = kDefaultBudget) : budget_(budget) {}

  /// Returns the value under `key`, calling `make()` on this thread if there is none. Other callers
  /// with the same key wait for that value instead of computing it again. If `make` throws, its own
  /// caller gets the exception and one of the waiting callers runs its `make`. Throws if `stop` has
  /// been requested on entry or is requested while waiting.
  ///
  /// One key must always be used with the same `T`. `T` needs a method `bytes()`, which is called
  /// again at each eviction, so a value may grow while it is cached. No lock is held during `make`,
  /// so it may call `get` for other keys.
  template <class T, class Make>
  std::shared_ptr<const T> get(const std::string& key, const std::stop_token& stop, Make&& make) {
    const auto erased = [&] { return std::make_shared<const T>(make()); };
    const auto size = [](const void* value) { return static_cast<const T*>(value)->bytes(); };
    return std::static_pointer_cast<const T>(get_erased(key, stop, erased, size));
  }

  /// Evicts enough to fit a value of `bytes`. Calling this before building a large value keeps that
  /// value and the ones it displaces from being in memory together.
  void make_room(std::size_t bytes);
  /// Drops the values whose keys start with `key_prefix`, except those still being computed.
  void forget(std::string_view key_prefix);
  void set_budget(std::size_t budget);
  /// The size of the keys and values that are held.
  std::size_t bytes() const;

 private:
  using Value = std::shared_ptr<const void>;
  using SizeOf = std::size_t (*)(const void*);
  struct Entry {
    /// Null while the value is being computed.
    Value value;
    SizeOf size_of = nullptr;
    /// The value of `clock_` when the entry was last asked for.
    std::uint64_t last_use = 0;
  };

  /// The part of `get` that does not depend on the value's type.
  Value get_erased(const std::string& key, const std::stop_token& stop,
                   const std::function<Value()>& make, SizeOf size_of);
  // These two need `mutex_` to be held.
  std::size_t held_bytes() const;
  void evict(std::size_t room = 0);

  mutable std::mutex mutex_;
  /// Notified whenever a `make` returns or throws.
  std::condition_variable_any made_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::size_t budget_;
  std::uint64_t clock_ = 0;
};

}  // namespace emberline
