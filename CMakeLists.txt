# libdpl for FetchContent, add_subdirectory and `cmake --install`: see docs/building.md.
# It defines dpl::dpl, dpl::dpl_static, dpl::lite and dpl::lite_shared, as the installed package does.
cmake_minimum_required(VERSION 3.18...3.31)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  Cargo.toml include/dpl.h lite/exports.txt packaging/rules.mk)
file(STRINGS Cargo.toml VERSION REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" VERSION "${VERSION}")
project(dpl VERSION ${VERSION} LANGUAGES C)
set(MAJOR ${PROJECT_VERSION_MAJOR})

# Bare metal can have neither libdpl, which needs an operating system, nor shared libraries.
set(bare_metal OFF)
if(CMAKE_SYSTEM_NAME MATCHES "^Generic")
  set(bare_metal ON)
endif()
option(DPL_LITE_ONLY "Build only libdpl_lite, which classifies but does not train" ${bare_metal})
option(DPL_COMMAND "Build and install the dpl command too" OFF)

# The folders to install into, relative to the prefix. GNUInstallDirs is not included, so that they
# are the same on every system unless the user or a parent project chooses others.
foreach(default bin lib include)
  string(TOUPPER INSTALL_${default}DIR name)
  set(${name} ${default})
  if(IS_ABSOLUTE "${CMAKE_${name}}")
    file(RELATIVE_PATH ${name} "${CMAKE_INSTALL_PREFIX}" "${CMAKE_${name}}")
  elseif(CMAKE_${name})
    set(${name} "${CMAKE_${name}}")
  endif()
endforeach()
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/." ABSOLUTE)
get_filename_component(libdir "${prefix}/${INSTALL_LIBDIR}" ABSOLUTE)
file(RELATIVE_PATH LIBDIR_TO_PREFIX "${libdir}" "${prefix}")
string(REGEX REPLACE "/$" "" LIBDIR_TO_PREFIX "${LIBDIR_TO_PREFIX}")

include(packaging/rules.cmake)
include(packaging/cargo.cmake)
include(packaging/libraries.cmake)

file(STRINGS lite/exports.txt functions)
dpl_add_static(dpl_lite lite "${cargo_lite_library}" "${functions}")
if(NOT bare_metal)
  dpl_add_shared(dpl_lite lite_shared "${cargo_lite_library}" "${functions}")
  # This is never installed. It lets a parent project export targets that link to ours.
  install(EXPORT dpl_targets NAMESPACE dpl:: DESTINATION ${INSTALL_LIBDIR}/cmake/dpl
    COMPONENT dpl_unused EXCLUDE_FROM_ALL)
endif()

if(NOT DPL_LITE_ONLY)
  dpl_rule_text(declaration declaration)
  file(STRINGS include/dpl.h functions REGEX "${declaration}")
  list(TRANSFORM functions REPLACE "${declaration}" "\\1")
  dpl_add_static(dpl dpl_static "${cargo_library}" "${functions}")
  dpl_add_shared(dpl dpl "${cargo_library}" "${functions}")
  if(DPL_COMMAND)
    install(PROGRAMS "${cargo_command}" DESTINATION ${INSTALL_BINDIR})
  endif()
endif()

dpl_rule(parts parts)
foreach(part IN LISTS parts)
  dpl_rule(files ${part}.files)
  dpl_rule(destination ${part}.folder)
  if(DPL_LITE_ONLY)
    list(REMOVE_ITEM files packaging/dpl.pc.in)
  endif()
  foreach(file IN LISTS files)
    if(file MATCHES "([^/]+)\\.in$")
      set(filled_in "${PROJECT_BINARY_DIR}/${CMAKE_MATCH_1}")
      configure_file(${file} "${filled_in}" @ONLY)
      set(file "${filled_in}")
    endif()
    install(FILES "${file}" DESTINATION "${destination}")
  endforeach()
endforeach()
