#pragma once
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/base/cache.h"
#include "core/history/outline.h"

namespace emberline {

/// Keeps the latest outlines, since each hover and jump needs those of the same few texts. Several
/// threads may use it at once.
class OutlineCache {
 public:
  std::shared_ptr<const Outline> get(std::string_view text, const std::string& path,
                                     const std::stop_token& stop) const;

 private:
  mutable Cache cache_{std::size_t{16} << 20};
};

}  // namespace emberline
