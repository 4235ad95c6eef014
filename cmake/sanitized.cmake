# Code under AddressSanitizer and UBSan, for the fuzzers and the runtime's tests. None of it is in `all`.
# libFuzzer needs Clang, and a second build of everything would take too long. So these targets alone are
# compiled by Clang, and link to the ordinary build for the rest. Their objects displace the ordinary ones.
add_custom_target(fuzzers)
add_custom_target(sanitized-tests)

function(_ovenbird_sanitize target)
    set(launcher env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
        ${PROJECT_SOURCE_DIR}/scripts/with-clang)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON COMPILE_WARNING_AS_ERROR OFF LINKER_LANGUAGE CXX
        CXX_COMPILER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}"
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/sanitized)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_compile_options(${target} PRIVATE -O0 -gline-tables-only -gdwarf-4 -w -ffp-contract=off -fno-math-errno -UNDEBUG
        -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
    target_link_options(${target} PRIVATE -fsanitize=address,undefined -fuse-ld=lld)
endfunction()

# ovenbird_sanitized_copy(name FILES ... [LINKS ...]) compiles files a second time. Their paths start at the root.
function(ovenbird_sanitized_copy target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;LINKS")
    list(TRANSFORM arg_FILES PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^[^/]")
    add_library(${target} OBJECT ${arg_FILES})
    _ovenbird_sanitize(${target})
    target_link_libraries(${target} PRIVATE ${arg_LINKS})
    target_compile_definitions(${target} PRIVATE EIGEN_MPL2_ONLY OVENBIRD_VERSION="${PROJECT_VERSION}")
    # The linter sees the first copy.
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

get_property(parts GLOBAL PROPERTY OVENBIRD_RUNTIME_PARTS)
set(OVENBIRD_SANITIZED_RUNTIME)
foreach(part IN LISTS parts)
    get_target_property(folder ${part} SOURCE_DIR)
    get_target_property(files ${part} SOURCES)
    list(TRANSFORM files PREPEND ${folder}/ REGEX "^[^/]")
    ovenbird_sanitized_copy(${part}_sanitized FILES ${files})
    target_compile_options(${part}_sanitized PRIVATE -O1 -fno-exceptions -fno-rtti)
    list(APPEND OVENBIRD_SANITIZED_RUNTIME $<TARGET_OBJECTS:${part}_sanitized>)
endforeach()

# Links a test's objects once more, to the sanitized runtime.
function(ovenbird_sanitized_test test)
    add_executable(${test}-sanitized ${OVENBIRD_SANITIZED_RUNTIME} $<TARGET_OBJECTS:${test}>)
    _ovenbird_sanitize(${test}-sanitized)
    target_link_libraries(${test}-sanitized PRIVATE $<TARGET_PROPERTY:${test},LINK_LIBRARIES>)
    add_dependencies(sanitized-tests ${test}-sanitized)
endfunction()

# ovenbird_fuzzer(name SOURCES targets... [RUNTIME parts...] [PARSERS files...] [PRIVATE links...])
# makes build/sanitized/fuzz-<name>. Only its sources, those parts of the runtime and those files are watched.
function(ovenbird_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;RUNTIME;PARSERS;PRIVATE")
    set(target fuzz-${name})
    list(TRANSFORM arg_RUNTIME REPLACE ".+" "$<TARGET_OBJECTS:ovenbird_runtime_\\0_sanitized>")
    add_executable(${target} ${arg_RUNTIME} $<TARGET_OBJECTS:ovenbird_runtime_core_sanitized>
        $<TARGET_OBJECTS:ovenbird_fuzz_shared> $<TARGET_OBJECTS:ovenbird_fuzz_harness>)
    ovenbird_fuzz_driver(${target}_targets ${arg_SOURCES})
    target_link_libraries(${target}_targets PRIVATE ${arg_PRIVATE})
    if(arg_PARSERS)
        ovenbird_sanitized_copy(${target}_parsers FILES ${arg_PARSERS} LINKS ovenbird_source ${arg_PRIVATE})
        target_link_libraries(${target} PRIVATE ${target}_parsers)
    endif()
    _ovenbird_sanitize(${target})
    target_link_libraries(${target} PRIVATE ${target}_targets ovenbird_source ${arg_PRIVATE})
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${target})
endfunction()

# The code that calls what is fuzzed. Its own branches would only mislead the fuzzer.
function(ovenbird_fuzz_driver target)
    add_library(${target} OBJECT ${ARGN})
    _ovenbird_sanitize(${target})
    target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
    target_link_libraries(${target} PRIVATE ovenbird_source)
endfunction()
