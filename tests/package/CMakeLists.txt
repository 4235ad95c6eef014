# The libraries, the samples and an installation, as their users meet them. `./dev ship` runs the slower scripts.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

ovenbird_test(exports SOURCES exports_test.cpp PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(test-exports PRIVATE "OVENBIRD_NM=\"${CMAKE_NM}\""
    "OVENBIRD_SHARED=\"$<TARGET_FILE:ovenbird_shared>\"" "OVENBIRD_STATIC=\"$<TARGET_FILE:ovenbird_static>\"")
add_dependencies(test-exports ovenbird_shared ovenbird_static)

add_test(NAME Package.TheCAndPythonSamplesTourEveryKind
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/samples.sh ${PROJECT_BINARY_DIR})
add_test(NAME Package.TheStoredFilesOfEveryKindStillOpen
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fixtures.sh ${PROJECT_BINARY_DIR})
if(OVENBIRD_INSTALL)
    add_test(NAME Package.AnInstallationServesCMakeAndPkgConfig
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR})
endif()
