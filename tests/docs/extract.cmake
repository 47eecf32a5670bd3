# cmake -DPAGES=<Markdown files> -DOUTPUT=<source file> -P extract.cmake
#
# Joins the ```cpp blocks of the pages into one translation unit. Each block stands alone, in a namespace of its own.
# One with `int main(` is taken as a whole file, and any other as the body of a function. Errors name the page and line.

cmake_minimum_required(VERSION 3.25)

set(includes "#include <graze/graze.hpp>\n#include <cstdio>\n#include <vector>\n")
set(blocks "")
set(count 0)

foreach(page IN LISTS PAGES)
    file(READ "${page}" rest)
    string(REPLACE "\r" "" rest "\n${rest}")
    set(line 0)
    while(rest MATCHES "\n *```cpp *\n")
        set(fence "${CMAKE_MATCH_0}")
        string(FIND "${rest}" "${fence}" start)
        string(LENGTH "${fence}" length)
        math(EXPR start "${start} + ${length} - 1")
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(SUBSTRING "${rest}" ${start} -1 rest)
        string(REGEX REPLACE "[^\n]" "" breaks "${before}")
        string(LENGTH "${breaks}" lines)
        math(EXPR line "${line} + ${lines}")

        if(NOT rest MATCHES "\n *```")
            message(FATAL_ERROR "${page}:${line}: the code block is never closed")
        endif()
        string(FIND "${rest}" "${CMAKE_MATCH_0}" end)
        string(SUBSTRING "${rest}" 0 ${end} code)

        # Headers cannot be included inside a namespace. Their lines stay, empty, to keep the numbering.
        set(include_line "\n *#include *[<\"][^>\"\n]*[>\"]")
        string(REGEX MATCHALL "${include_line}" found "${code}")
        string(APPEND includes ${found})
        string(REGEX REPLACE "${include_line}" "\n" code "${code}")

        set(code "\n#line ${line} \"${page}\"\n${code}\n")
        if(NOT code MATCHES "\n *int main\\(")
            set(code "\nvoid body() {${code}}\n")
        endif()
        math(EXPR count "${count} + 1")
        string(APPEND blocks "\nnamespace docs::block_${count} {${code}}\n")
    endwhile()
endforeach()

if(count EQUAL 0)
    message(FATAL_ERROR "no ```cpp block was found in: ${PAGES}")
endif()
file(WRITE "${OUTPUT}" "${includes}\n${blocks}")
