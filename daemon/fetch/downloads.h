#pragma once
#include <filesystem>
#include <string_view>

// The folder where downloads are kept. A download's name ends in a checksum of its own name, inode,
// size and time. So what a user has put there, renamed, copied or changed is never taken for one.
namespace emberline {

/// `emberline/downloads` in the user's cache folder. It is made if it is not there.
std::filesystem::path download_folder();

/// A free name in `folder` for a download on its way, which starts with `label` and the time.
std::filesystem::path download_path(const std::filesystem::path& folder, std::string_view label,
                                    bool is_gzip);

/// Renames a complete one to the likes of `localhost-heap-20260102-150405-9f3a07.pb.gz`.
std::filesystem::path mark_as_download(const std::filesystem::path& file);

/// Removes the oldest downloads until at most 100 are left, and at most 1 GiB of them. The newest
/// 10 stay whatever their size.
void prune_downloads(const std::filesystem::path& folder);

}  // namespace emberline
