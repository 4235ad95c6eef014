ovenbird_library(ovenbird_test_nets SOURCES nets.cpp PUBLIC ovenbird_verify ovenbird_pnml)
ovenbird_test(verify
    SOURCES check_command_test.cpp random_nets_test.cpp verify_test.cpp
    PRIVATE ovenbird_test_nets)
add_dependencies(test-verify ovenbird)
