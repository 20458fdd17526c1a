#pragma once
#include "daemon/methods/profile.h"
#include "daemon/state/state.h"
#include "protocol/editor_methods.h"

namespace emberline {

/// The commands of `workspace/executeCommand`. They let an editor without an Emberline extension
/// open a profile and choose its view. Only the event loop may use it.
class Commands {
 public:
  /// Steps 2 and 3 of a request (see `Router`).
  using Finish = std::function<Json()>;
  using Steps = std::function<Finish(const std::stop_token&)>;

  explicit Commands(State& state) : state_(state) {}

  static std::vector<std::string> names();
  Work<Steps> execute(const CommandParams& params);

  /// Opens a profile as `profile/open` does, and shows its costs under `view`. It takes the place
  /// of the last one that was opened this way. Relative paths start from the workspace.
  Steps open(OpenParams params, const View& view);

 private:
  ShownProfile shown_profile() const;
  Steps set_view(const View& view);
  Steps show_callers(const Json& argument);

  State& state_;
  ProfileId last_opened_ = 0;
};

/// Decodes a struct of options. Anything but an object gives the defaults, because clients that
/// are written in Lua send an empty object as `[]`.
template <class Options>
Options options_or_defaults(const Json& json, const std::string& field) {
  Options options;
  if (json.is_object()) decode(json, options, field);
  return options;
}

}  // namespace emberline
