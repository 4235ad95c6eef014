ovenbird_runtime_part(
    rules SOURCES apportion.cpp asset.cpp classic.cpp evidence.cpp learner.cpp reload.cpp save.cpp PUBLIC ovenbird::core)
