// The handles of a level in play, for the parts of the C API that build on them.
#pragma once

#include <ovenbird/c/nav_world.h>
#include <ovenbird/nav_claims.h>

#include "runtime/src/c/nav.h"

struct ob_nav_knowledge : ovenbird::c::Handle<ovenbird::nav::Knowledge> {};
struct ob_nav_claims : ovenbird::c::Handle<ovenbird::nav::Claims> {};
