#pragma once
#include <filesystem>
#include <string_view>

// The folder where downloads are kept. A download's name ends in a mark: a checksum of the rest of
// its name, its size and its modification time. A file that the user has put there, renamed or
// changed lacks the right mark, and is never pruned.
namespace emberline {

/// `emberline/downloads` in the user's cache folder. It is made if it is not there.
std::filesystem::path download_folder();

/// A free name in `folder` for a download that is arriving. It starts with `label` and the time.
std::filesystem::path download_path(const std::filesystem::path& folder, std::string_view label,
                                    bool is_gzip);

/// Puts the mark in a complete download's name, and returns the new path, such as
/// `localhost-heap-20260102-150405-9f3a07c41b2e.pb.gz`.
std::filesystem::path mark_as_download(const std::filesystem::path& file);

/// Removes the oldest downloads until at most 100 are left, and at most 1 GiB of them. The newest
/// 10 stay whatever their size. It also removes what a killed daemon left of a download.
void prune_downloads(const std::filesystem::path& folder);

}  // namespace emberline
