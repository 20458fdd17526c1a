# Gathers the licences of all that is linked into the program, in licenses.txt of the build folder.

# `files` hold the licence of `name`. Debian's notices only refer to some texts, which are added.
function(credit name)
  set(text "== ${name}\n\n")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" notice)
    string(APPEND text "${notice}\n")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY credits "${text}\n")
endfunction()

# For a library that is installed, and of which `file` is any file. Without Debian's record of its
# licence, the text says so. A further argument is a pattern for the part of that record to keep.
function(credit_installed name file)
  file(REAL_PATH "${file}" file)
  execute_process(COMMAND dpkg-query --search "${file}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:, ]+" owner "${owner}")
  set(record "/usr/share/doc/${owner}/copyright")
  if(EXISTS "${record}")
    if(ARGC GREATER 2)
      file(READ "${record}" text)
      string(REGEX MATCH "${ARGV2}" text "${text}")
      set(record "${PROJECT_BINARY_DIR}/${name}-licence.txt")
      file(WRITE "${record}" "${text}")
    endif()
    credit("${name} (package ${owner})" "${record}")
  else()
    credit("${name}: its licence was not found, so do not pass this build on")
  endif()
endfunction()

# Debian's record lists every file of Boost, in 2 MB, so only the licence's text is taken from it.
function(credit_boost headers)
  credit_installed(Boost "${headers}/boost/version.hpp" " Boost Software License - V[^\n]*(\n [^\n]*)+")
endfunction()

function(write_credits)
  get_property(text GLOBAL PROPERTY credits)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" shared "${text}")
  list(REMOVE_DUPLICATES shared)
  foreach(file IN LISTS shared)
    if(EXISTS "${file}")
      credit("${file}" "${file}")
    endif()
  endforeach()
  get_property(text GLOBAL PROPERTY credits)
  file(WRITE "${PROJECT_BINARY_DIR}/licenses.txt" "${text}")
endfunction()
