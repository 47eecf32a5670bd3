# cmake -DNM=<nm> -DOBJECT=<game.cpp's> -DLEVEL=<0 or 2> -DLIBRARY=<graze_compiled> -P leaks.cmake
#
# What a game's file compiles of graze by itself must stay small. And unoptimised, it must define nothing that the library
# calls, since the linker would give the library that slow copy. core/detail/compiled.hpp says how to mend either.

cmake_minimum_required(VERSION 3.25)

# In bytes of machine code.
set(most_of_one 8000)
set(most_of_all_0 120000)
set(most_of_all_2 110000)
# Each runs once in a while, or does nothing that optimisation would speed up.
set(harmless "stop_at_|4growE|7releaseE|D[12]Ev$")

# The sizes and mangled names of the templates and inline functions of graze and GLM that a file defines.
function(list_functions file out_sizes out_names)
    execute_process(COMMAND ${NM} --defined-only --print-size ${file} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "[0-9a-f]+ W _ZZ?NK?(5graze|3glm)[^\n]*" found "${text}")
    list(TRANSFORM found REPLACE " .*" "" OUTPUT_VARIABLE ${out_sizes})
    list(TRANSFORM found REPLACE ".* " "" OUTPUT_VARIABLE ${out_names})
    return(PROPAGATE ${out_sizes} ${out_names})
endfunction()

list_functions(${OBJECT} sizes names)
list_functions(${LIBRARY} unused in_library)
if(NOT names OR NOT in_library MATCHES "gjk_contact")
    message(FATAL_ERROR "${NM} shows none of graze's functions")
endif()

set(all 0)
foreach(size name IN ZIP_LISTS sizes names)
    math(EXPR size "0x${size}")
    math(EXPR all "${all} + ${size}")
    if(size GREATER most_of_one OR name MATCHES "^_ZNK?5graze6detail(3Epa|3gjkI|7Clipper|9Quickhull|11ColumnTable.*4sort)")
        message(SEND_ERROR "the file compiles ${size} bytes of ${name}")
    elseif(LEVEL EQUAL 0 AND name IN_LIST in_library AND NOT name MATCHES "${harmless}")
        message(SEND_ERROR "the file's unoptimised copy would replace the library's ${name}")
    endif()
endforeach()
message(STATUS "the file compiles ${all} bytes of graze")
if(all GREATER most_of_all_${LEVEL})
    message(SEND_ERROR "that is over ${most_of_all_${LEVEL}}")
endif()
