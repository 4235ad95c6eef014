# Every target is declared through these functions, which apply the project's flags and its layering.

# A target may link to its own layer and to those listed before it.
set(OVENBIRD_LAYERS formats/baked runtime formats bakers editor samples tests)

function(_ovenbird_layer_of directory result)
    file(RELATIVE_PATH relative ${ovenbird_SOURCE_DIR} ${directory})
    set(rank 0)
    foreach(layer IN LISTS OVENBIRD_LAYERS)
        if("${relative}/" MATCHES "^${layer}/")
            break()
        endif()
        math(EXPR rank "${rank} + 1")
    endforeach()
    set(${result} ${rank} PARENT_SCOPE)
endfunction()

# Runs once all targets exist, so that a link to a later folder is seen too.
function(_ovenbird_check_layers)
    get_property(targets GLOBAL PROPERTY OVENBIRD_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(own ${target} OVENBIRD_LAYER)
        get_target_property(links ${target} LINK_LIBRARIES)
        foreach(link IN LISTS links)
            if(link IN_LIST targets)
                get_target_property(other ${link} OVENBIRD_LAYER)
                if(other GREATER own)
                    message(SEND_ERROR "${target} links to ${link}, which is in a higher layer")
                endif()
            endif()
        endforeach()
    endforeach()
endfunction()
cmake_language(DEFER CALL _ovenbird_check_layers)

function(_ovenbird_configure target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
    target_sources(${target} PRIVATE ${arg_SOURCES})
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    target_include_directories(${target} PRIVATE ${ovenbird_SOURCE_DIR})
    target_compile_features(${target} PUBLIC cxx_std_20)
    _ovenbird_layer_of(${CMAKE_CURRENT_SOURCE_DIR} layer)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${OVENBIRD_WERROR} OVENBIRD_LAYER ${layer})
    set_property(GLOBAL APPEND PROPERTY OVENBIRD_TARGETS ${target})
    if(NOT MSVC)
        # A fused multiply-add rounds differently, and bakes must give the same bytes on every CPU.
        target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
            -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # GCC 12 reports overlaps inside std::string that cannot happen (GCC bug 105329).
        target_compile_options(${target} PRIVATE -Wno-restrict)
    endif()
endfunction()

# ovenbird_library(name SOURCES ... [PUBLIC links...] [PRIVATE links...])
function(ovenbird_library target)
    add_library(${target} STATIC)
    _ovenbird_configure(${target} ${ARGN})
endfunction()

# ovenbird_program(name SOURCES ... [PRIVATE links...])
function(ovenbird_program target)
    add_executable(${target})
    _ovenbird_configure(${target} ${ARGN})
endfunction()

# For code that is slow to compile and never hot: windows, argument parsing and tests.
function(ovenbird_compile_quickly target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -O0)
    endif()
endfunction()

# For hot code that calls from file to file: as one unit it compiles sooner, and the calls are inlined.
function(ovenbird_compile_as_one target)
    # The linter's configuration wants each file on its own.
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # By default GCC stops inlining long before it has gone through a unit this large.
        target_compile_options(${target} PRIVATE --param=inline-unit-growth=150 --param=max-inline-insns-auto=60)
    endif()
endfunction()
