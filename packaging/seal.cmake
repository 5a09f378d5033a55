# cmake -P seal.cmake INPUT OUTPUT EXPORTS: seal.sh for MinGW, where there may be no shell.
# There `ld -r` spoils the unwind tables, and a panic would abort the host. So every global symbol but
# the EXPORTS gets the prefix dpl_private_ instead.
set(input "${CMAKE_ARGV3}")
set(output "${CMAKE_ARGV4}")
set(exports "${CMAKE_ARGV5}")

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE printed RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${ARGV0} failed: ${failed}")
  endif()
  set(printed "${printed}" PARENT_SCOPE)
endfunction()

# First the directives, which name symbols, and the bitcode, which a plugin of nm would read instead.
run("$ENV{OBJCOPY}" -R .drectve -R .llvmbc -R .llvmcmd "${input}" "${output}.plain")
run("$ENV{NM}" --extern-only --defined-only "${output}.plain")
string(REGEX MATCHALL " [A-Z] [^\r\n]+" symbols "${printed}")
list(TRANSFORM symbols REPLACE "^ . " "")
file(STRINGS "${exports}" kept)
list(REMOVE_ITEM symbols ${kept})
list(REMOVE_DUPLICATES symbols)
list(TRANSFORM symbols REPLACE ".+" "\\0 dpl_private_\\0\n")
file(WRITE "${output}.names" ${symbols})
run("$ENV{OBJCOPY}" "--redefine-syms=${output}.names" "${output}.plain" "${output}")
file(REMOVE "${output}.plain" "${output}.names")
