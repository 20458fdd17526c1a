#pragma once
#include <optional>
#include <span>
#include <string>
#include <string_view>

// How the comments start in which a profile from Pyroscope keeps what is known about it. They are
// stored in downloads, so their text must stay.
namespace emberline {

inline constexpr std::string_view kPyroscopeComment = "Pyroscope: ";
/// A commit's hash, a tag or a branch.
inline constexpr std::string_view kGitRefComment = "Git ref: ";
/// The program's folder within its repository.
inline constexpr std::string_view kSourceRootComment = "Source root: ";
inline constexpr std::string_view kWarningComment = "Warning: ";

/// The rest of the first comment that starts with `kind`.
inline std::optional<std::string> find_comment(std::span<const std::string> comments,
                                               std::string_view kind) {
  for (const std::string& comment : comments) {
    if (comment.starts_with(kind)) return comment.substr(kind.size());
  }
  return std::nullopt;
}

}  // namespace emberline
