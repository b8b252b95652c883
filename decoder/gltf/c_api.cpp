// decode_to_glb() for C. The result or the message lives in one object, which the caller hands back to be freed.
#include <cubewarp/decoder.h>

#include <exception>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include <cubewarp/decoder.hpp>

namespace {

struct GlbOwner {
    std::vector<std::uint8_t> bytes;
    std::string error;
};

constexpr cubewarp_glb without_data(const char* error) {
    return {nullptr, 0, error, nullptr};
}

}  // namespace

int32_t cubewarp_decode_to_glb(const void* file, size_t file_size, uint64_t max_decoded_bytes, cubewarp_glb* glb) try {
    if (glb == nullptr) return CUBEWARP_BAD_ARGUMENT;
    if (file == nullptr && file_size > 0) {
        *glb = without_data("the file is a null pointer");
        return CUBEWARP_BAD_ARGUMENT;
    }
    cubewarp::ReadOptions options;
    if (max_decoded_bytes > 0) options.max_decoded_bytes = max_decoded_bytes;

    auto owner = std::make_unique<GlbOwner>();
    try {
        owner->bytes = cubewarp::decode_to_glb(std::span(static_cast<const std::uint8_t*>(file), file_size), options);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        owner->error = error.what();
    }
    const bool failed = owner->bytes.empty();
    *glb = {failed ? nullptr : owner->bytes.data(), owner->bytes.size(), owner->error.c_str(), nullptr};
    glb->owner = owner.release();
    return failed ? CUBEWARP_BAD_DATA : CUBEWARP_OK;
} catch (const std::bad_alloc&) {
    // This message needs none.
    *glb = without_data("there is not enough memory for this model");
    return CUBEWARP_BAD_DATA;
}

void cubewarp_free_glb(cubewarp_glb* glb) {
    if (glb == nullptr) return;
    delete static_cast<GlbOwner*>(glb->owner);
    *glb = without_data("");
}
