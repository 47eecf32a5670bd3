# Read just after project(), for a row that builds the test suite. Debian's Catch2 library suits only the native
# toolchain, so its main is compiled here. MATRIX_HEADERS holds glm/ and catch2/, and none of the host's other headers.

add_library(matrix_glm INTERFACE)
target_include_directories(matrix_glm SYSTEM INTERFACE ${MATRIX_HEADERS})
add_library(glm::glm ALIAS matrix_glm)

file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
add_library(matrix_catch STATIC ${PROJECT_BINARY_DIR}/catch_main.cpp)
target_compile_features(matrix_catch PUBLIC cxx_std_20)
target_compile_options(matrix_catch PRIVATE -O0)
target_link_libraries(matrix_catch PUBLIC matrix_glm)
add_library(Catch2::Catch2WithMain ALIAS matrix_catch)
find_path(Catch2_DIR Catch.cmake PATHS /usr/lib/cmake/Catch2 NO_CMAKE_FIND_ROOT_PATH REQUIRED)

if(WIN32)
    target_precompile_headers(matrix_catch INTERFACE <windows.h>)
endif()
