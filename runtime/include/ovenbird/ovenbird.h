/* The C API over every kind of asset. c/core.h has its conventions, and docs/engines.md shows it in use. */
#pragma once

#include <ovenbird/c/behaviour.h>
#include <ovenbird/c/core.h>
#include <ovenbird/c/crowd.h>
#include <ovenbird/c/nav.h>
#include <ovenbird/c/nav_world.h>
#include <ovenbird/c/quest.h>
#include <ovenbird/c/race.h>
#include <ovenbird/c/rules.h>
#include <ovenbird/c/senses.h>
#include <ovenbird/c/shots.h>
#include <ovenbird/c/sound.h>
