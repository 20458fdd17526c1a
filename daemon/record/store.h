#pragma once
#include <filesystem>
#include <string>

// Recordings that were given no file of their own are kept in a store, with a folder for each run:
//
//     20261225140507642-zt07bc/mix.js 14.05.07.pb.gz
//
// The folder is named by the time in UTC, and the file by the local time.
namespace emberline::record {

/// `emberline/recordings` in the user's cache folder. Throws if there is no such folder.
std::filesystem::path usual_store();

std::filesystem::path make_run_folder(const std::filesystem::path& store);
/// `run` counts the runs of a repeated recording, which share a folder, from 1.
std::string recording_file_name(std::string_view name, std::uint32_t run = 0);
/// Removes all but the newest 30 runs, and touches nothing else in `store`.
void prune_store(const std::filesystem::path& store);

}  // namespace emberline::record
