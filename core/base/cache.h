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

/// Results by key, within a budget of bytes; the least recently used go first. Safe on any thread.
class Cache {
 public:
  static constexpr std::size_t kDefaultBudget = std::size_t{256} << 20;

  explicit Cache(std::size_t budget = kDefaultBudget) : budget_(budget) {}

  /// The value under `key`, made by `make()` if need be. Callers that want a value while it is
  /// being made wait for it; if its maker fails or is cancelled, one of them takes over.
  /// `T` has a `bytes()`, which may grow.
  template <class T, class Make>
  std::shared_ptr<const T> get(const std::string& key, const std::stop_token& stop, Make&& make) {
    const auto erased = [&] { return std::make_shared<const T>(make()); };
    const auto size = [](const void* value) { return static_cast<const T*>(value)->bytes(); };
    return std::static_pointer_cast<const T>(get_erased(key, stop, erased, size));
  }

  /// Evicts now what a value of this size would push out, so that the two are never held at once.
  void make_room(std::size_t bytes);
  void forget(std::string_view key_prefix);
  void set_budget(std::size_t budget);
  std::size_t bytes() const;

 private:
  using Value = std::shared_ptr<const void>;
  using SizeOf = std::size_t (*)(const void*);
  struct Entry {
    /// Null while it is being made.
    Value value;
    SizeOf size_of = nullptr;
    std::uint64_t last_use = 0;
  };

  Value get_erased(const std::string& key, const std::stop_token& stop,
                   const std::function<Value()>& make, SizeOf size_of);
  std::size_t held_bytes() const;
  void evict(std::size_t room = 0);

  mutable std::mutex mutex_;
  std::condition_variable_any made_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::size_t budget_;
  std::uint64_t clock_ = 0;
};

}  // namespace emberline
