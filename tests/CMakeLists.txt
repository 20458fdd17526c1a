# What the fuzzers need too.
add_library(emberline_test_support STATIC support/profiles.cc)
target_link_libraries(emberline_test_support PUBLIC emberline_protocol)
target_compile_definitions(emberline_test_support
  PUBLIC EMBERLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimizing tests takes longer than running them.
target_compile_options(emberline_test_support PUBLIC -O0)
if(EMBERLINE_SOURCES)
  # zig would otherwise turn UBSan on for unoptimized code.
  target_compile_options(emberline_test_support PUBLIC -fno-sanitize=undefined)
endif()

add_executable(emberline_tests
  support/main.cc
  support/stand_in_tool.cc
  support/views.cc
)
target_link_libraries(emberline_tests PRIVATE
  emberline_test_support emberline_daemon Catch2::Catch2 rapidcheck rapidcheck_catch ZLIB::ZLIB)
add_platform_files(emberline_tests)

# Each folder of tests lists its own files.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory("${folder}")
endforeach()
# Catch2's main must be the first to include its header.
set_source_files_properties(support/main.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
compile_by_folder(emberline_tests)
