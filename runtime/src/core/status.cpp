#include <ovenbird/status.h>

namespace ovenbird {

const char* describe(Status status) {
    switch (status) {
        case Status::ok:
            return "no error";
        case Status::not_an_asset:
            return "this is not an Ovenbird asset";
        case Status::wrong_kind:
            return "the file is of another kind";
        case Status::newer_version:
            return "the file was made by a newer version of Ovenbird";
        case Status::truncated:
            return "the file is cut short";
        case Status::bad_checksum:
            return "the file is corrupt: its checksum does not match";
        case Status::malformed:
            return "the file is corrupt: its contents contradict each other";
        case Status::misaligned:
            return "the bytes must start at a multiple of 8 in memory";
        case Status::out_of_memory:
            return "the allocator has no memory left";
        case Status::invalid_argument:
            return "an argument is out of range";
    }
    return "unknown status";
}

}  // namespace ovenbird
