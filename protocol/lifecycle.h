#pragma once
#include <optional>
#include <string>
#include <vector>

#include "protocol/describe.h"

// `initialize`. The server itself answers `shutdown` and `exit`.
namespace emberline {

struct WorkspaceFolder {
  std::string uri;
};
EMBERLINE_STRUCT(WorkspaceFolder, (), (uri))

struct InitializeParams {
  std::optional<std::string> root_uri;
  std::optional<std::vector<WorkspaceFolder>> workspace_folders;
};
EMBERLINE_STRUCT(InitializeParams, (), (root_uri, workspace_folders))

struct ServerInfo {
  std::string name;
  std::string version;
};
EMBERLINE_STRUCT(ServerInfo, (), (name, version))

struct ServerCapabilities {
  std::string position_encoding = "utf-16";
};
EMBERLINE_STRUCT(ServerCapabilities, (), (position_encoding))

struct InitializeResult {
  ServerCapabilities capabilities;
  ServerInfo server_info;
};
EMBERLINE_STRUCT(InitializeResult, (), (capabilities, server_info))
EMBERLINE_REQUEST(InitializeMethod, "initialize", InitializeParams, InitializeResult);

}  // namespace emberline
