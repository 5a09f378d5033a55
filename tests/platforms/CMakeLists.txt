# Another project, which takes libdpl by FetchContent and builds the C tests and the demo with it.
cmake_minimum_required(VERSION 3.18)
project(platforms C)

get_filename_component(root ../.. ABSOLUTE)
include(FetchContent)
FetchContent_Declare(dpl SOURCE_DIR "${root}")
FetchContent_MakeAvailable(dpl)
if(APPLE)
  return() # Nothing else can be compiled without Apple's headers.
endif()

enable_language(CXX)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-O2 -Wall -Wextra -Wpedantic -Wshadow -Werror -pthread)
add_compile_definitions(_GNU_SOURCE)
add_link_options(-pthread)
link_libraries(m ${CMAKE_DL_LIBS})

function(program name source)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

program(demo "${root}/examples_c/demo.c" dpl::dpl)
program(demo_static "${root}/examples_c/demo.c" dpl::dpl_static)
program(exchange exchange.c dpl::dpl)

# A library of that project's own, which it can export although it links to ours.
add_library(exported INTERFACE)
target_link_libraries(exported INTERFACE dpl::dpl dpl::dpl_static)
install(TARGETS exported EXPORT theirs)
install(EXPORT theirs DESTINATION theirs COMPONENT theirs EXCLUDE_FROM_ALL)

if(NOT CMAKE_CROSSCOMPILING)
  return() # `make test-c` runs the rest.
endif()

# Scripts drive the first four. No emulator limits the address space, and threads.c takes minutes.
set(left_out abi_layout interop locale plugin embedded memory threads)
file(GLOB sources CONFIGURE_DEPENDS "${root}/tests/c/*.c" "${root}/tests/c/*.cpp")
if(WIN32)
  # Wine gives no thread a small stack, and saving.c stands in for files.c.
  list(APPEND left_out files stack)
  list(APPEND sources windows/saving.c)
  include_directories(windows)
  add_library(bcryptprimitives MODULE windows/bcryptprimitives.c)
  set_target_properties(bcryptprimitives PROPERTIES PREFIX "")
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY tests)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  if(name STREQUAL unload)
    program(unload "${source}")
  elseif(NOT name IN_LIST left_out)
    program(${name} "${source}" dpl::dpl)
  endif()
endforeach()
add_library(plugin MODULE "${root}/tests/c/plugin.c")
target_link_libraries(plugin PRIVATE dpl::dpl)
set_target_properties(plugin PROPERTIES PREFIX "" OUTPUT_NAME unload${CMAKE_EXECUTABLE_SUFFIX}
  SUFFIX .plugin LIBRARY_OUTPUT_DIRECTORY tests)
