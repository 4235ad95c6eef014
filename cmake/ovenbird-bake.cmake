# ovenbird_bake(<target> SOURCES <file>... [DESTINATION <folder>] [OPTIONS <argument>...] [OUTPUTS <variable>])
#
# Adds a target to `all` that bakes each source, and bakes it again when any file that it read has changed.
# The assets keep the sources' folders under DESTINATION, which is the current binary folder by default.
# OPTIONS go to `ovenbird bake`. OUTPUTS names a variable for the assets' paths.
#
# The baker is OVENBIRD_PROGRAM if that is set, then the one of this package or build, then one on the PATH.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

function(_ovenbird_asset_name source result)
    string(TOLOWER "${source}" lower)
    if(lower MATCHES "\\.level\\.json$")
        set(kind nav)
    elseif(lower MATCHES "\\.(track\\.json|csv)$")
        set(kind race)
    elseif(lower MATCHES "\\.pnml$")
        set(kind quest)
    elseif(lower MATCHES "\\.(quest|rules|sound|shots|behaviour)\\.json$")
        set(kind ${CMAKE_MATCH_1})
    elseif(lower MATCHES "\\.json$")
        message(FATAL_ERROR "ovenbird_bake: ${source} is not named as a source is, such as keep.level.json")
    else()
        set(kind nav)
    endif()
    cmake_path(REMOVE_EXTENSION source LAST_ONLY)
    if(lower MATCHES "\\.json$")
        cmake_path(REMOVE_EXTENSION source LAST_ONLY)
    endif()
    set(${result} "${source}.ob${kind}" PARENT_SCOPE)
endfunction()

function(ovenbird_bake target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESTINATION;OUTPUTS" "SOURCES;OPTIONS")
    if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: ovenbird_bake(<target> SOURCES <file>... [DESTINATION <folder>] "
            "[OPTIONS <argument>...] [OUTPUTS <variable>])")
    endif()
    if(NOT OVENBIRD_PROGRAM AND TARGET ovenbird::program AND NOT CMAKE_CROSSCOMPILING)
        set(OVENBIRD_PROGRAM $<TARGET_FILE:ovenbird::program>)
    else()
        find_program(OVENBIRD_PROGRAM ovenbird)
    endif()
    if(NOT OVENBIRD_PROGRAM)
        message(FATAL_ERROR "ovenbird_bake needs the ovenbird program: install it, or set OVENBIRD_PROGRAM to its path")
    endif()
    set(destination "${arg_DESTINATION}")
    cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

    set(assets)
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
        if(name MATCHES "^\\.\\./" OR name STREQUAL "")
            cmake_path(GET source FILENAME name)
        endif()
        _ovenbird_asset_name("${name}" name)
        cmake_path(APPEND destination "${name}" OUTPUT_VARIABLE asset)
        if(asset IN_LIST assets)
            message(FATAL_ERROR "ovenbird_bake: ${source} and an earlier source would both become ${asset}")
        endif()
        set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/${name}.d")
        add_custom_command(OUTPUT "${asset}"
            COMMAND "${OVENBIRD_PROGRAM}" bake "${source}" -o "${asset}" --depfile "${depfile}" ${arg_OPTIONS}
            DEPENDS "${source}" "${OVENBIRD_PROGRAM}"
            DEPFILE "${depfile}"
            COMMENT "Baking ${name}"
            VERBATIM)
        list(APPEND assets "${asset}")
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${assets})
    if(arg_OUTPUTS)
        set(${arg_OUTPUTS} "${assets}" PARENT_SCOPE)
    endif()
endfunction()

cmake_policy(POP)
