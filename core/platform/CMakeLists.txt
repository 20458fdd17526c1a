if(WIN32)
  set(system win32)
  target_sources(emberline_core PRIVATE spawn_win32.cc)
  target_link_libraries(emberline_core PUBLIC mswsock winhttp ws2_32)
else()
  set(system posix)
  target_link_libraries(emberline_core PUBLIC ${CMAKE_DL_LIBS})
endif()

target_sources(emberline_core PRIVATE
  control_groups.cc
  environment.cc
  environment_${system}.cc
  files_${system}.cc
  foreground_${system}.cc
  memory_${system}.cc
  network_${system}.cc
  process_${system}.cc
  process_list_${system}.cc
  signals_${system}.cc
  thread_${system}.cc
)

if(TARGET mimalloc)
  set_source_files_properties(memory_posix.cc TARGET_DIRECTORY emberline_core
    PROPERTIES COMPILE_DEFINITIONS EMBERLINE_MIMALLOC)
  target_link_libraries(emberline_core PRIVATE mimalloc)
endif()

# Adds what belongs to a whole program and not to a library.
function(add_platform_files program)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  if(WIN32)
    # zig's linker takes a manifest as it is.
    target_link_options(${program} PRIVATE "${here}/windows.manifest")
    set_property(TARGET ${program} APPEND PROPERTY LINK_DEPENDS "${here}/windows.manifest")
  elseif(LINUX AND EMBERLINE_SOURCES)
    target_sources(${program} PRIVATE "${here}/allocator_musl.cc")
    target_link_libraries(${program} PRIVATE mimalloc)
  elseif(LINUX AND EMBERLINE_STATIC)
    # The other builds leave the allocator out, so that sanitizers keep their own.
    target_sources(${program} PRIVATE "${here}/allocator_glibc.cc")
    target_link_options(${program} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()
