# Reads rules.mk. `system` is the name under which that file has this platform's rules.

set(PACKAGING "${CMAKE_CURRENT_LIST_DIR}")
if(MINGW)
  set(system MinGW)
elseif(WIN32)
  set(system MSVC)
elseif(APPLE)
  set(system Darwin)
elseif(CMAKE_SYSTEM_NAME MATCHES "^(Android|Generic)")
  set(system ${CMAKE_MATCH_1})
else()
  set(system Linux)
endif()

# dpl_rule_text(result key) gives a rule as it is written, or "" if there is none.
function(dpl_rule_text result key)
  file(STRINGS "${PACKAGING}/rules.mk" line REGEX "^${key} = ")
  string(REPLACE "${key} = " "" text "${line}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# dpl_rule(result key) gives a rule's words as a list, with the caller's variables filled in. The
# words are split first, so that a folder's name may have spaces.
function(dpl_rule result key)
  dpl_rule_text(text ${key})
  dpl_rule_text(elf elf)
  string(REPLACE "$(elf)" "${elf}" text "${text}")
  string(REPLACE " " ";" words "${text}")
  string(REPLACE "-Wl," "LINKER:" words "${words}")
  string(REGEX REPLACE "\\$\\(([A-Za-z_]+)\\)" "@\\1@" words "${words}")
  string(CONFIGURE "${words}" words @ONLY)
  set(${result} "${words}" PARENT_SCOPE)
endfunction()
