// Swaps in a rebaked level while the game runs.
#pragma once

#include <ovenbird/nav_query.h>

namespace ovenbird::nav {

/// Moves an overlay to a rebaked asset while its old one still lives, and allocates to do so. Gates, links
/// and area costs that differed from the old bake are kept by id; the rest are as the new bake has them.
/// After an error the overlay is as it was.
Status reload(Overlay& overlay, const Asset& asset);

}  // namespace ovenbird::nav
