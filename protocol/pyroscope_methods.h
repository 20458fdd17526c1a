#pragma once
#include <optional>
#include <string>
#include <vector>

#include "protocol/describe.h"

// Finding out what a Pyroscope server has. docs/pyroscope.md describes its queries.
namespace emberline {

/// Without a `url`, the server is the one that the daemon's environment names.
struct PyroscopeServer {
  std::string url;
  std::string tenant;
  /// For basic authentication. A `token` is sent as a bearer token instead.
  std::string user;
  std::string password;
  std::string token;
};
EMBERLINE_OPTIONS(PyroscopeServer, (), (url, tenant, user, password, token))

struct PyroscopeLabelsParams {
  /// Such as `pyroscope:api?from=now-6h`. It need not name a service or a type.
  std::string query;
  /// The label whose values are wanted, such as `service_name` or `__profile_type__`.
  std::optional<std::string> name;
  PyroscopeServer pyroscope;
};
EMBERLINE_STRUCT(PyroscopeLabelsParams, (), (query, name, pyroscope))

struct PyroscopeLabels {
  /// The label's values among the profiles that the query matches, or without a `name` the labels'
  /// names.
  std::vector<std::string> items;
};
EMBERLINE_STRUCT(PyroscopeLabels, (), (items))
EMBERLINE_REQUEST(PyroscopeLabelsMethod, "pyroscope/labels", PyroscopeLabelsParams,
                  PyroscopeLabels);

using PyroscopeMethods = MethodList<PyroscopeLabelsMethod>;

}  // namespace emberline
