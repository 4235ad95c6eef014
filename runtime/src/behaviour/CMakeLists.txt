ovenbird_runtime_part(behaviour
    SOURCES asset.cpp deciders.cpp network.cpp planning.cpp population.cpp save.cpp search.cpp trees.cpp verify.cpp
    PUBLIC ovenbird::core)
