# graze_header_check compiles each header alone. It also has all_headers.cpp, through which clang-tidy sees each once.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
# It stops unless GRAZE_COMPILED is defined, and graze_compiled is the one file that includes it.
list(REMOVE_ITEM headers graze/implementation.hpp)
set(folder ${PROJECT_BINARY_DIR}/header_check)
set(sources ${folder}/all_headers.cpp)
set(all_includes "")
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${folder}/${header}.cpp CONTENT "#include <${header}>\n")
    list(APPEND sources ${folder}/${header}.cpp)
    string(APPEND all_includes "#include <${header}>\n")
endforeach()
file(CONFIGURE OUTPUT ${folder}/all_headers.cpp CONTENT "${all_includes}")

add_library(graze_header_check OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(graze_header_check PRIVATE graze_strict)
