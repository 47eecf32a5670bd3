include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(graze_package_dir ${CMAKE_INSTALL_DATADIR}/cmake/graze)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/graze-config-version.cmake
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/graze DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS graze EXPORT graze-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT graze-targets NAMESPACE graze:: DESTINATION ${graze_package_dir})
install(FILES cmake/graze-config.cmake ${PROJECT_BINARY_DIR}/graze-config-version.cmake
    DESTINATION ${graze_package_dir})
install(DIRECTORY cmake/compiled DESTINATION ${graze_package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/graze)
