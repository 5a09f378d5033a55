# cmake -P seal.cmake INPUT OUTPUT EXPORTS: seal.sh for MinGW, where there may be no shell.
# The stubs that import from Windows' DLLs stay members of their own, because the linker lays out
# the import table by their names. They clash with nothing.
set(input "${CMAKE_ARGV3}")
set(output "${CMAKE_ARGV4}")
set(exports "${CMAKE_ARGV5}")
set(work "${output}.parts")

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${work}"
    OUTPUT_VARIABLE printed RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${ARGV0} failed: ${failed}")
  endif()
  set(printed "${printed}" PARENT_SCOPE)
endfunction()

# A copy of the input without some members. They are too many for a command line.
function(copy_without copy members)
  list(JOIN members "\n" lines)
  file(WRITE "${work}/members" "${lines}")
  # First the bitcode, which a plugin of ar would take for the member's only content.
  run("$ENV{OBJCOPY}" -R .llvmbc -R .llvmcmd "${input}" ${copy})
  run("$ENV{AR}" d ${copy} @members)
endfunction()

file(MAKE_DIRECTORY "${work}")
run("$ENV{AR}" t "${input}")
string(REGEX MATCHALL "[^\r\n]+" code "${printed}")
set(stubs ${code})
list(FILTER stubs INCLUDE REGEX "\\.dll")
list(FILTER code EXCLUDE REGEX "\\.dll")
copy_without(code.a "${stubs}")
copy_without(stubs.a "${code}")

file(STRINGS "${exports}" forced)
list(TRANSFORM forced PREPEND --undefined=)
run("$ENV{LD}" -r ${forced} -o dpl.o code.a)
# A linker would also merge the pointers in .rdata$ by name, and obey directives.
run("$ENV{OBJCOPY}" "--keep-global-symbols=${exports}" -R .drectve
  --set-section-flags ".rdata$*=alloc,load,readonly,data" dpl.o)
run("$ENV{AR}" rs stubs.a dpl.o)
file(RENAME "${work}/stubs.a" "${output}")
file(REMOVE_RECURSE "${work}")
