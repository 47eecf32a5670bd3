# Sets `code_blocks` to a generated source file that holds the C++ of the README and of every page in docs/.

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(code_blocks ${CMAKE_CURRENT_BINARY_DIR}/docs/code_blocks.cpp)
add_custom_command(OUTPUT ${code_blocks}
    COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=${code_blocks} -P ${CMAKE_CURRENT_LIST_DIR}/extract.cmake
    DEPENDS ${pages} ${CMAKE_CURRENT_LIST_DIR}/extract.cmake
    VERBATIM)

# A sample may name a value only to show it, and its `main`, once in a namespace, lacks the implied `return 0`.
set_source_files_properties(${code_blocks} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/wd4100;/wd4189;/wd4716,-Wno-unused;-Wno-unused-parameter;-Wno-return-type>")
