/* Turns a whole glTF file into a plain, self-contained GLB, from C99 or another language.
 *
 * These functions may run on many threads at once, are safe on untrusted bytes, open no file, and never throw.
 * No name, signature or struct size here ever changes. */
#ifndef CUBEWARP_DECODER_H
#define CUBEWARP_DECODER_H

#include <cubewarp/codec.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Both `data` and `error` last until cubewarp_free_glb(). */
struct cubewarp_glb {
    const uint8_t* data; /* Null after a failure. */
    size_t size;
    const char* error; /* Such as "/accessors/3: has no \"count\"". Empty after success, and never null. */
    void* owner;       /* Private. */
};

/* `file` is a GLB, or the text of a .gltf whose buffers are data URIs. It may be packed, encoded, compressed by meshopt
 * or plain, and is not needed after the call. An image that is a file of its own keeps its URI.
 *
 * A file that would decode to more than `max_decoded_bytes` is refused before that is allocated. 0 means 2 GiB.
 *
 * Returns CUBEWARP_OK, CUBEWARP_BAD_ARGUMENT for a null pointer, or CUBEWARP_BAD_DATA for any other failure. It
 * overwrites `glb` in every case, so pass that to cubewarp_free_glb() after a failure too. */
int32_t cubewarp_decode_to_glb(const void* file, size_t file_size, uint64_t max_decoded_bytes,
                               struct cubewarp_glb* glb);

/* Leaves `glb` empty, so a second call does nothing. Nor does a call with null. */
void cubewarp_free_glb(struct cubewarp_glb* glb);

#ifdef __cplusplus
}
#endif

#endif
