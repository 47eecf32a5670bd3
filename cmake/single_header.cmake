# cmake -DOUTPUT=<file> -P single_header.cmake
#
# Joins the library's headers into one, which needs only GLM. Each header stands where it is first included.

cmake_minimum_required(VERSION 3.25)

if(NOT OUTPUT)
    message(FATAL_ERROR "usage: cmake -DOUTPUT=<file> -P ${CMAKE_CURRENT_LIST_FILE}")
endif()
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

# Appends a header to `joined`, after those that it includes. No header includes another under a condition.
function(join header)
    if(header IN_LIST seen)
        return()
    endif()
    list(APPEND seen ${header})
    file(READ "${root}/include/${header}" text)
    set(include_line "#include <(graze/[^>]+)>")
    string(REGEX MATCHALL "${include_line}" lines "${text}")
    foreach(line IN LISTS lines)
        string(REGEX REPLACE "${include_line}" "\\1" needed "${line}")
        join(${needed})
    endforeach()
    string(REGEX REPLACE "(#pragma once|${include_line})[^\n]*\n+" "" text "${text}")
    string(APPEND joined "\n// ${header}\n\n${text}")
    return(PROPAGATE seen joined)
endfunction()

file(READ "${root}/LICENSE" license)
set(seen "")
set(joined "/*\ngraze in one file, generated from its headers.\n\n${license}*/\n\n")
# Guards in place of `#pragma once`, so that a file may include it again for the implementation.
string(APPEND joined "#ifndef GRAZE_DETAIL_SINGLE_HEADER\n#define GRAZE_DETAIL_SINGLE_HEADER\n")
join(graze/graze.hpp)
string(APPEND joined "\n#ifdef GRAZE_WITH_THREAD_POOL\n")
join(graze/core/thread_pool.hpp)
string(APPEND joined "\n#endif\n\n#ifdef GRAZE_WITH_DEBUG\n")
join(graze/debug/debug.hpp)
string(APPEND joined "\n#endif\n\n#endif\n\n#if defined(GRAZE_IMPLEMENTATION) && !defined(GRAZE_DETAIL_IMPLEMENTED)\n")
string(APPEND joined "#define GRAZE_DETAIL_IMPLEMENTED\n")
join(graze/implementation.hpp)
string(APPEND joined "\n#endif\n")

file(GLOB_RECURSE left_out RELATIVE "${root}/include" "${root}/include/*.hpp")
list(REMOVE_ITEM left_out ${seen})
if(left_out)
    message(FATAL_ERROR "the single header would lack: ${left_out}")
endif()
file(WRITE "${OUTPUT}" "${joined}")
