# A script that joins OBJECTS into OUTPUT, in which only the C API is global. An archive has no list of exports.
execute_process(COMMAND ${LINKER} -r -o ${OUTPUT} ${OBJECTS} COMMAND_ERROR_IS_FATAL ANY)

# GCC makes inline variables "unique", and objcopy makes those local only once they are weak.
execute_process(COMMAND ${NM} --defined-only ${OUTPUT} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " u [^\n]+" unique "${symbols}")
list(TRANSFORM unique REPLACE "^ u " --weaken-symbol=)
execute_process(COMMAND ${OBJCOPY} ${unique} ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)

# Without their groups, the game's copies of an inline function cannot displace these.
execute_process(COMMAND ${OBJCOPY} --remove-section=.group --wildcard --keep-global-symbol=ob_* ${OUTPUT}
    COMMAND_ERROR_IS_FATAL ANY)
