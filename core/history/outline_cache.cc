#include "core/history/outline_cache.h"

namespace emberline {

std::shared_ptr<const Outline> OutlineCache::get(std::string_view text, const std::string& path,
                                                 const std::stop_token& stop) const {
  struct Kept {
    std::unique_ptr<const Outline> outline;

    std::size_t bytes() const { return outline->bytes(); }
  };
  // The whole text is in the key, so an edited file never gets the outline of an earlier state.
  const auto kept = cache_.get<Kept>((path + '\0').append(text), stop, [&] {
    return Kept{std::make_unique<const Outline>(text, path)};
  });
  return {kept, kept->outline.get()};
}

}  // namespace emberline
