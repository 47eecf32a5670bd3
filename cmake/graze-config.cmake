if(NOT TARGET glm::glm)
    include(CMakeFindDependencyMacro)
    find_dependency(glm CONFIG)
endif()

if(NOT TARGET graze::graze)
    include(${CMAKE_CURRENT_LIST_DIR}/graze-targets.cmake)
    target_link_libraries(graze::graze INTERFACE glm::glm)
endif()

if(NOT TARGET graze::compiled AND CMAKE_CXX_COMPILER_LOADED)
    add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/compiled ${CMAKE_BINARY_DIR}/graze-compiled EXCLUDE_FROM_ALL)
endif()
