#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/locate/path_settings.h"
#include "protocol/codec.h"
#include "protocol/source_methods.h"

// The `initialize` handshake and the settings. `shutdown` and `exit` have no structs, because the
// server answers them itself.
namespace emberline {

EMBERLINE_OPTIONS(PathSettings, (), (source_path, trim_path, path_mappings))
EMBERLINE_ENUM(CostFormat, percent, value)
EMBERLINE_ENUM(CostKind, total, self)
EMBERLINE_OPTIONS(AnnotationSettings, (), (enabled, format, cost, threshold, code_lens))

/// The settings that a client gives at `initialize`, and can change later.
struct Settings : PathSettings {
  AnnotationSettings annotations;
};
EMBERLINE_OPTIONS(Settings, (PathSettings), (annotations))

struct InitializationOptions : Settings {
  /// Inputs to open at startup. They are merged into one profile, which is annotated with `view`.
  std::vector<std::string> profiles;
  View view;
  /// A client that draws `annotations/file` itself turns this off.
  bool inlay_hints = true;
  /// A client that registers its own commands under the same names turns this off.
  bool server_commands = true;
};
EMBERLINE_OPTIONS(InitializationOptions, (Settings), (profiles, view, inlay_hints, server_commands))

struct WorkspaceFolder {
  std::string uri;
};
EMBERLINE_STRUCT(WorkspaceFolder, (), (uri))

struct InitializeParams {
  std::optional<std::string> root_uri;
  std::optional<std::vector<WorkspaceFolder>> workspace_folders;
  /// These two are left as raw JSON, since clients written in Lua send `[]` for an empty object.
  std::optional<Json> capabilities;
  std::optional<Json> initialization_options;
};
EMBERLINE_STRUCT(InitializeParams, (),
                 (root_uri, workspace_folders, capabilities, initialization_options))

struct ServerInfo {
  std::string name;
  std::string version;
};
EMBERLINE_STRUCT(ServerInfo, (), (name, version))

struct InitializeResult {
  Json capabilities;
  ServerInfo server_info;
};
EMBERLINE_STRUCT(InitializeResult, (), (capabilities, server_info))
EMBERLINE_REQUEST(InitializeMethod, "initialize", InitializeParams, InitializeResult);
EMBERLINE_NOTIFICATION(Initialized, "initialized", Nothing);

struct ConfigurationChange {
  /// All of the editor's settings. The daemon reads those under the key `emberline`.
  std::optional<Json> settings;
};
EMBERLINE_STRUCT(ConfigurationChange, (), (settings))
EMBERLINE_NOTIFICATION(DidChangeConfiguration, "workspace/didChangeConfiguration",
                       ConfigurationChange);

struct FolderChanges {
  std::vector<WorkspaceFolder> added;
  std::vector<WorkspaceFolder> removed;
};
EMBERLINE_OPTIONS(FolderChanges, (), (added, removed))
struct FoldersChange {
  FolderChanges event;
};
EMBERLINE_STRUCT(FoldersChange, (), (event))
EMBERLINE_NOTIFICATION(DidChangeFolders, "workspace/didChangeWorkspaceFolders", FoldersChange);

struct MemoryUse {
  /// The bytes allocated and not yet freed. It is absent if the allocator does not count them.
  std::optional<std::uint64_t> heap_bytes;
};
EMBERLINE_STRUCT(MemoryUse, (), (heap_bytes))
EMBERLINE_REQUEST(MemoryMethod, "daemon/memory", Nothing, MemoryUse);

using DaemonMethods = MethodList<MemoryMethod>;

}  // namespace emberline
