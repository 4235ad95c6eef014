#include "bakers/common/progress.h"

namespace ovenbird {

bool Progress::report(std::string_view stage, double done) {
    if (callback_ && !cancelled_) {
        // A worker skips its report rather than wait for another's.
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (lock && !callback_(stage, done)) cancel();
    }
    return !cancelled_;
}

}  // namespace ovenbird
