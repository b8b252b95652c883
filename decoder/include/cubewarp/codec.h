/* Decodes one CUBEWARP_rotation_compression payload into the caller's memory, from C99 or another language.
 *
 * These functions never allocate, may run on many threads at once, and are safe on untrusted bytes.
 *
 * No name, number, signature or struct size here ever changes. Later versions add statuses, modes and formats, so
 * expect values that are not listed. With cubewarp_decode_with_scratch, a loader can decode a payload without knowing
 * its mode, layout or format. A bufferView's bytes are then those from its extension's decodedOffset on. */
#ifndef CUBEWARP_CODEC_H
#define CUBEWARP_CODEC_H

#include <stddef.h> /* NOLINT(modernize-deprecated-headers) */
#include <stdint.h> /* NOLINT(modernize-deprecated-headers) */

#ifdef __cplusplus
extern "C" {
#endif

/* These travel as fixed-width integers, because the size of an enum depends on the compiler. */
enum cubewarp_status {
    CUBEWARP_BAD_ARGUMENT = -1, /* A pointer is null, or the destination is misaligned or overlaps the payload. */
    CUBEWARP_OK = 0,
    CUBEWARP_TRUNCATED = 1,    /* The payload ends before its data does. */
    CUBEWARP_UNSUPPORTED = 2,  /* Its version, mode or flags are not known to this decoder. */
    CUBEWARP_BAD_GRID = 3,     /* A grid is outside the format's limits. */
    CUBEWARP_BAD_DATA = 4,     /* Counts or coded data contradict each other. */
    CUBEWARP_EXCESS_BYTES = 5, /* Bytes follow the end of its data. */
    CUBEWARP_WRONG_SIZE = 6    /* The destination is not the size of the decoded data, or scratch is lacking. */
};
enum cubewarp_mode {
    CUBEWARP_MODE_ROTATIONS = 0,
    CUBEWARP_MODE_FRAMES = 1,
    CUBEWARP_MODE_VERTICES = 2,
    CUBEWARP_MODE_VECTORS = 3,
    CUBEWARP_MODE_CLIP = 4,
    CUBEWARP_MODE_MESH = 5
};
enum cubewarp_layout { CUBEWARP_LAYOUT_PACKED = 0, CUBEWARP_LAYOUT_STREAM = 1 };
enum cubewarp_format { CUBEWARP_FORMAT_FLOAT32 = 0, CUBEWARP_FORMAT_SNORM16 = 1 };

/* 64 bytes, without padding. */
struct cubewarp_payload_info {
    uint64_t decoded_size; /* Bytes; the byteLength of the payload's bufferView, or of all of a mesh's. */
    uint32_t count;        /* Coded items, such as rotations or frames. CUBICSPLINE tangents are not counted. */
    uint32_t mode;
    uint32_t layout;
    uint32_t format;
    uint32_t reserved[10]; /* Set to zero. Later members take their place. */
};

/* Reads the header alone, and returns a status. After a failure `info` is unchanged.
 * A few bytes can describe gigabytes, so check decoded_size before allocating for it. */
int32_t cubewarp_inspect_payload(const void* payload, size_t payload_size, struct cubewarp_payload_info* info);

/* Fills `destination`, which must be exactly decoded_size bytes, aligned to 4, and apart from the payload.
 * Returns a status. After a failure its contents are unspecified. It has no working memory, and so gives
 * CUBEWARP_WRONG_SIZE for mode MESH. */
int32_t cubewarp_decode_payload(const void* payload, size_t payload_size, void* destination, size_t destination_size);

/* The bytes of working memory that decoding takes. It is 0 for every mode but MESH, and if the header is damaged.
 * It is at most 100 times decoded_size, and 64 KB more. */
uint64_t cubewarp_scratch_size(const void* payload, size_t payload_size);

/* The same as cubewarp_decode_payload, for any mode. `scratch` has at least cubewarp_scratch_size() bytes, aligned to
 * 4, and apart from the rest. */
int32_t cubewarp_decode_with_scratch(const void* payload, size_t payload_size, void* destination,
                                     size_t destination_size, void* scratch, size_t scratch_size);

/* A short phrase for a message, such as "the payload is cut short". It is static, and never null. */
const char* cubewarp_describe(int32_t status);

/* What a bufferView's extension calls this mode, such as "ROTATIONS", or "" if it is unknown. It is static. */
const char* cubewarp_mode_name(uint32_t mode);

#ifdef __cplusplus
}
#endif

#endif
