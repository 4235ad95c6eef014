# What `cmake --install` and CPack lay out. The components are runtime, tools and editor, and the result may be
# moved anywhere.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ovenbird)
get_property(parts GLOBAL PROPERTY OVENBIRD_RUNTIME_PARTS)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
install(TARGETS ${parts} ovenbird_runtime ovenbird_shared ovenbird_static EXPORT ovenbird-targets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY runtime/include/ TYPE INCLUDE)
install(EXPORT ovenbird-targets NAMESPACE ovenbird:: DESTINATION ${package_folder})
# No release breaks what an earlier one offered.
write_basic_package_version_file(ovenbird-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/ovenbird-config.cmake cmake/ovenbird-bake.cmake
    ${PROJECT_BINARY_DIR}/ovenbird-config-version.cmake DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)

function(_ovenbird_pkg_config pc_name pc_description libraries)
    file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
    file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
    file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    list(JOIN libraries " -l" pc_libraries)
    string(PREPEND pc_libraries -l)
    list(TRANSFORM OVENBIRD_CXX_LIBRARIES PREPEND -l OUTPUT_VARIABLE pc_private)
    list(JOIN pc_private " " pc_private)
    configure_file(cmake/ovenbird.pc.in ${pc_name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# A part comes after those that it builds on, and a linker wants it before them.
set(link_order ${parts})
list(REVERSE link_order)
_ovenbird_pkg_config(ovenbird "The game-AI runtime of Ovenbird: the C API" ovenbird)
_ovenbird_pkg_config(ovenbird-cpp "The game-AI runtime of Ovenbird: the C++20 and C APIs, static" "${link_order}")

if(OVENBIRD_TOOLS)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tools)
    install(TARGETS ovenbird EXPORT ovenbird-tools)
    install(EXPORT ovenbird-tools NAMESPACE ovenbird:: DESTINATION ${package_folder})
    # The editor looks for the samples here.
    install(DIRECTORY samples DESTINATION share/ovenbird
        PATTERN baked EXCLUDE PATTERN ".*" EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
    install(DIRECTORY formats/source/schemas DESTINATION share/ovenbird)
    install(DIRECTORY docs TYPE DOC)
    install(FILES README.md TYPE DOC)
endif()
if(TARGET ovenbird-editor)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME editor)
    install(TARGETS ovenbird-editor)
    install(FILES cmake/ovenbird-editor.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux AND EXISTS /etc/debian_version)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
    set(CPACK_SOURCE_GENERATOR "")
    set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
    string(TOLOWER ovenbird-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
    set(CPACK_PACKAGE_CONTACT Ovenbird CACHE STRING "The maintainer that the packages name")
    set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Game-AI authoring toolchain")
    set(CPACK_PACKAGE_DESCRIPTION "An editor, command-line bakers, and a small runtime with C and C++ APIs.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    if(TARGET ovenbird-editor)
        # Loaded at run time, so no scan finds them.
        set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, libgl1-mesa-dri")
    endif()
    include(CPack)
endif()
