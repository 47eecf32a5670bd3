# A header is public exactly when its path has no `detail`, and a public path is kept for good. So adding one is a
# decision, which public.txt records.

cmake_minimum_required(VERSION 3.25)

cmake_path(SET library NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../include/graze)
file(GLOB_RECURSE found RELATIVE ${library} ${library}/*)
list(FILTER found EXCLUDE REGEX "(^|/)detail/")
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/public.txt listed)
file(READ ${library}/graze.hpp umbrella)

foreach(header IN LISTS found)
    if(NOT header IN_LIST listed)
        message(SEND_ERROR "${header} is public, but not in public.txt: list it, or move it under detail/")
    endif()
    string(FIND "${umbrella}" "<graze/${header}>" place)
    if(place EQUAL -1 AND NOT header MATCHES "^(graze.hpp|implementation.hpp|core/thread_pool.hpp|(cook|debug)/.*)$")
        message(SEND_ERROR "${header} is public, but graze.hpp does not name it")
    endif()
endforeach()
foreach(header IN LISTS listed)
    if(NOT header IN_LIST found)
        message(SEND_ERROR "${header} is public, and must stay")
    endif()
endforeach()
