cmake_minimum_required(VERSION 3.25)
project(emberline VERSION 0.1.0 LANGUAGES C CXX)

option(EMBERLINE_STATIC "Link the C++ runtime statically, and use our own operator new" ON)
option(EMBERLINE_TESTS "Build the tests" ON)
set(EMBERLINE_SOURCES "" CACHE PATH
  "Build the libraries from the sources in this folder, which scripts/fetch-sources fills")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER "${CCACHE}")
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

include(cmake/folder_units.cmake)
include(cmake/licenses.cmake)
if(WIN32)
  add_compile_definitions(NOGDI NOMINMAX WIN32_LEAN_AND_MEAN)
endif()
find_package(Threads REQUIRED)
if(EMBERLINE_SOURCES)
  add_subdirectory(cmake/libraries EXCLUDE_FROM_ALL)
else()
  include(cmake/installed_libraries.cmake)
endif()
write_credits()

# Designated initializers leave fields at their defaults on purpose. The others are false alarms of
# g++ 12: inside its own std::string and std::optional, and about .cc files included by a unit.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-subobject-linkage;-Wno-maybe-uninitialized>"
  -ffunction-sections -fdata-sections "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
# clang 19 objects to what std::stable_sort uses in the library of g++ 12.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>")
add_link_options($<IF:$<PLATFORM_ID:Darwin>,-Wl$<COMMA>-dead_strip,-Wl$<COMMA>--gc-sections>)
include_directories("${PROJECT_SOURCE_DIR}")

add_subdirectory(core)
add_subdirectory(protocol)
add_subdirectory(daemon)
if(EMBERLINE_TESTS)
  add_subdirectory(tests)
endif()
