#pragma once
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/history/placed_file.h"
#include "core/history/route.h"

namespace emberline {

/// Follows a profile's frames from the texts that were recorded to the files as they are now. It
/// serves one request on one thread, reads each file at most once, and may wait for Git and for the
/// disk.
///
/// Each frame takes two steps. Its `Fit` says on which line of the recorded text it lies, and a
/// `Route` leads from there to a current text. Each run of a comparison takes its own way.
class CurrentCode {
 public:
  struct Options {
    /// The texts of the editor's open documents, by the paths under which it opened them.
    std::map<std::filesystem::path, SharedText> documents;
    /// Where no version fits the baseline, its functions are moved to where they now start. If this
    /// is false, its lines stay as they were recorded, as in pprof.
    bool approximates_baseline = true;
    /// The workspace is scanned for code that has left its file, even if an earlier scan was in
    /// vain.
    bool scans_again = false;
  };

  /// `recorded` must outlive this object.
  CurrentCode(const RecordedCode& recorded, Options options, std::stop_token stop);
  ~CurrentCode();
  CurrentCode(const CurrentCode&) = delete;
  CurrentCode& operator=(const CurrentCode&) = delete;

  const RecordedCode& recorded() const { return recorded_; }

  // The results below live as long as this object.

  /// A local file. The result is null if it cannot be read, or holds none of the profile's code.
  const PlacedFile* in_file(const std::filesystem::path& path);
  /// The recorded text of one run. In a comparison, the other run is placed in it too.
  const PlacedFile* in_recorded_text(Run run, StringId path);
  /// The file that holds a frame's code now, or that its line was removed from. It is null if there
  /// is none.
  const PlacedFile* file_of(Run run, FrameId frame);
  /// The file that a recorded path names now, which may have been renamed.
  const PlacedFile* file_of_path(Run run, StringId path);
  StringId file_of_function(FunctionId function) const {
    return recorded_.file_of_function(function, stop_);
  }

 private:
  struct Text;
  struct Home;

  Text* text_at(const std::filesystem::path& path);
  std::filesystem::path as_opened(const std::filesystem::path& path) const;
  const Outline& outline_of(Text& text) const;
  bool is_gone(const RecordedFile& file);
  const Home& home_of(Run run, StringId path);
  const Route& route(const RecordedFile& file, const Text& to);
  std::vector<StringId> paths_that_may_have_moved_to(Text& text, const std::vector<StringId>& own);
  void add_moved_code(PlacedFile& placed, Text& text, Run run, StringId path);
  bool is_successor(const RecordedFile& file, Run run, Text& text);
  std::optional<Route> route_of_function(const RecordedFile& file, Run run,
                                         const DeclaredFunction& function, Text& to);
  std::filesystem::path new_file_of(Run run, StringId path, const DeclaredFunction* function);
  void add_origin(PlacedFile& placed, Text& text, PlacedFile::Origin origin,
                  const std::vector<const Route*>& routes, bool follows_functions);

  const RecordedCode& recorded_;
  Options options_;
  std::stop_token stop_;
  std::map<std::filesystem::path, std::unique_ptr<Text>> texts_;
  std::map<std::pair<Run, StringId>, std::unique_ptr<Home>> homes_;
  std::map<std::pair<const std::string*, const std::string*>, Route> routes_;
  std::map<std::filesystem::path, std::optional<PlacedFile>> placed_;
  std::map<std::pair<Run, StringId>, PlacedFile> placed_recorded_;
  std::map<std::string, std::filesystem::path> scanned_;
  std::optional<std::vector<std::filesystem::path>> workspace_files_;
};

}  // namespace emberline
