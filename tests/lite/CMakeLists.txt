# Another project, which takes only libdpl_lite and builds the tests that suit the platform.
cmake_minimum_required(VERSION 3.18)
project(lite_tests C)

set(DPL_LITE_ONLY ON)
get_filename_component(root ../.. ABSOLUTE)
add_subdirectory("${root}" libdpl)
if(WITHOUT_C_LIBRARY)
  return()
endif()

set(CMAKE_C_STANDARD 11)
add_compile_options(-O2 -Wall -Wextra -Wpedantic -Wshadow -Werror)
foreach(program transcript relearn)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE dpl::lite)
  if(CMAKE_SYSTEM_NAME STREQUAL Generic)
    # These programs read their models into RAM, so they have far more of that than the examples.
    set(board "${root}/examples_c/cortex-m4/board")
    target_sources(${program} PRIVATE "${board}.c")
    target_link_options(${program} PRIVATE -nostartfiles
      LINKER:--gc-sections,--defsym=CODE_SIZE=1M,--defsym=RAM_SIZE=4M -T "${board}.ld")
  endif()
endforeach()

if(NOT CMAKE_SYSTEM_NAME STREQUAL Generic)
  add_executable(arguments arguments.c)
  target_link_libraries(arguments PRIVATE dpl::lite_shared m -pthread)
endif()
