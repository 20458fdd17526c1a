set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(zig_target x86_64-macos.13.0)
# CMake insists on this tool of Xcode, which only shared libraries need.
set(CMAKE_INSTALL_NAME_TOOL true)
include("${CMAKE_CURRENT_LIST_DIR}/zig.cmake")
