# Cross-compiles with zig, which must be on the path. It is clang with libc++ and each system's C
# headers, so no SDK is needed. The file that includes this one sets `zig_target`.

# CMake wants each tool to be one program, and zig has them as subcommands.
set(CMAKE_C_COMPILER "${CMAKE_CURRENT_LIST_DIR}/zig-cc")
set(CMAKE_CXX_COMPILER "${CMAKE_CURRENT_LIST_DIR}/zig-c++")
set(CMAKE_AR "${CMAKE_CURRENT_LIST_DIR}/zig-ar" CACHE FILEPATH "")
set(CMAKE_RANLIB "${CMAKE_CURRENT_LIST_DIR}/zig-ranlib" CACHE FILEPATH "")

# zig builds the C and C++ runtimes at the first link, which takes minutes, and again for each way
# of optimizing or stripping. So every command has the same flags, and CMake's checks do not link.
set(CMAKE_C_FLAGS_INIT "-target ${zig_target} -O2 -g0")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_EXE_LINKER_FLAGS_INIT -s)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_COMPILER_ID_FLAGS_ALWAYS -c)
set(CMAKE_CXX_COMPILER_ID_FLAGS_ALWAYS -c)
