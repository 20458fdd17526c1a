#include <memory>

#include "core/io/uri.h"
#include "core/platform/memory.h"
#include "daemon/editor/hover.h"
#include "daemon/methods/commands.h"
#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"
#include "protocol/lifecycle.h"

namespace emberline {
namespace {

/// The value that a JSON pointer names, or null if there is none.
Json value_at(const std::optional<Json>& json, std::string_view pointer) {
  boost::json::error_code ignored;
  const Json* value = json ? json->find_pointer(pointer, ignored) : nullptr;
  return value == nullptr ? Json() : *value;
}

/// `formats` lists what a client can show, the preferred format first. A client that lists neither
/// of LSP's formats gets Markdown.
bool prefers_plain_text(const Json& formats) {
  if (!formats.is_array()) return false;
  for (const Json& format : formats.get_array()) {
    if (format == "markdown" || format == "plaintext") return format == "plaintext";
  }
  return false;
}

void add_local_folders(std::vector<std::filesystem::path>& folders,
                       const std::vector<WorkspaceFolder>& added) {
  for (const WorkspaceFolder& folder : added) {
    if (folder.uri.starts_with("file:")) folders.push_back(uri_to_path(folder.uri));
  }
}

Json server_capabilities(const InitializationOptions& options) {
  constexpr int kIncrementalSync = 2;
  boost::json::object capabilities{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", {{"openClose", true}, {"change", kIncrementalSync}}},
      {"hoverProvider", true},
      {"inlayHintProvider", options.inlay_hints},
      {"codeLensProvider", boost::json::object()}};
  capabilities["workspace"].emplace_object()["workspaceFolders"] = {{"supported", true},
                                                                    {"changeNotifications", true}};
  if (options.server_commands) {
    capabilities["executeCommandProvider"].emplace_object()["commands"] =
        to_json(Commands::names());
  }
  return capabilities;
}

/// What the client has said about itself: what it can do, its folders and its settings.
class ClientSession {
 public:
  explicit ClientSession(State& state)
      : state_(state), server_(state.server), workspace_(state.workspace), commands_(state) {}

  InitializeResult initialize(const InitializeParams& params) {
    options_ = options_or_defaults<InitializationOptions>(
        params.initialization_options.value_or(Json()), "initializationOptions");
    std::vector<std::filesystem::path> folders;
    add_local_folders(folders, params.workspace_folders.value_or(std::vector<WorkspaceFolder>{}));
    if (folders.empty() && params.root_uri) add_local_folders(folders, {{*params.root_uri}});
    workspace_.set_folders(std::move(folders));
    workspace_.set_settings(options_);
    const auto supports = [&](std::string_view pointer) {
      return value_at(params.capabilities, pointer) == Json(true);
    };
    refreshes_hints_ = options_.inlay_hints && supports("/workspace/inlayHint/refreshSupport");
    refreshes_lenses_ = supports("/workspace/codeLens/refreshSupport");
    // A client that cannot be told to ask again would keep the empty answer that it got during a
    // load.
    const auto is_loading = [this] {
      return loads_initial_profiles_ || server_.is_running(ExecuteCommandMethod::kMethod);
    };
    if (!refreshes_hints_) server_.postpone(InlayHintMethod::kMethod, is_loading);
    if (!refreshes_lenses_) server_.postpone(CodeLensMethod::kMethod, is_loading);
    const HoverMarkup markup(
        !prefers_plain_text(value_at(params.capabilities, "/textDocument/hover/contentFormat")));
    bind_shown_query<HoverMethod>(
        state_, [markup](const ShownProfile& from, const HoverParams& at,
                         const std::stop_token& stop) { return hover(from, at, markup, stop); });
    return {server_capabilities(options_), {"emberline", EMBERLINE_VERSION}};
  }

  /// From here on, LSP allows the server to send messages of its own.
  void initialized(Nothing /*params*/) {
    if (std::exchange(started_, true)) return;
    workspace_.on_costs_changed([this] {
      server_.notify<AnnotationsChanged>({workspace_.context().profile});
      if (refreshes_hints_) server_.ask<RefreshInlayHints>({});
      if (refreshes_lenses_) server_.ask<RefreshCodeLenses>({});
    });
    if (!options_.profiles.empty()) open_initial_profiles();
  }

  void change_settings(const ConfigurationChange& change) {
    const Json ours = value_at(change.settings, "/emberline");
    if (ours.is_null()) return;
    try {
      workspace_.set_settings(options_or_defaults<Settings>(ours, "emberline"));
    } catch (const Error& error) {
      show_error(std::string("A setting is wrong: ") + error.what());
    }
  }

  void change_folders(const FoldersChange& change) {
    std::vector<std::filesystem::path> folders = workspace_.folders();
    for (const WorkspaceFolder& removed : change.event.removed) {
      std::erase(folders, uri_to_path(removed.uri));
    }
    add_local_folders(folders, change.event.added);
    workspace_.set_folders(std::move(folders));
  }

  Work<Commands::Steps> execute(const CommandParams& params) { return commands_.execute(params); }

 private:
  void open_initial_profiles() {
    OpenParams params;
    params.sources = options_.profiles;
    const Commands::Steps load = commands_.open(params, options_.view);
    loads_initial_profiles_ = true;
    server_.spawn([this, load](const std::stop_token& stop) {
      try {
        server_.post(load(stop));
      } catch (const std::exception&) {
        if (!stop.stop_requested()) show_error(to_rpc_error(std::current_exception()).message);
      }
      server_.post([this] { loads_initial_profiles_ = false; });
    });
  }

  void show_error(const std::string& message) const {
    server_.notify<ShowMessage>({ShownMessage::kError, message});
  }

  State& state_;
  Server& server_;
  Workspace& workspace_;
  Commands commands_;
  InitializationOptions options_;
  bool refreshes_hints_ = false;
  bool refreshes_lenses_ = false;
  bool started_ = false;
  bool loads_initial_profiles_ = false;
};

}  // namespace

void bind_session_methods(State& state) {
  Router& router = state.server.router();
  const auto session = std::make_shared<ClientSession>(state);
  router.request<InitializeMethod>(std::bind_front(&ClientSession::initialize, session));
  router.notification<Initialized>(std::bind_front(&ClientSession::initialized, session));
  router.notification<DidChangeConfiguration>(
      std::bind_front(&ClientSession::change_settings, session));
  router.notification<DidChangeFolders>(std::bind_front(&ClientSession::change_folders, session));
  router.request<ExecuteCommandMethod>(std::bind_front(&ClientSession::execute, session));
  router.request<MemoryMethod>([](Nothing) { return MemoryUse{platform::heap_bytes_in_use()}; });
}

}  // namespace emberline
