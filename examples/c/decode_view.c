/* How to add the extension to a glTF loader: call decode_view for each bufferView that has it.
 *
 *     {"buffer": 1, "byteLength": 40320, "extensions": {"CUBEWARP_rotation_compression":
 *         {"buffer": 0, "byteOffset": 512, "byteLength": 2990, "mode": "ROTATIONS"}}}
 *
 * Ignore the view's own buffer and byteOffset, and let its accessors read the result from its first byte. With cgltf,
 * store the result in cgltf_buffer_view::data. Up to five views share the payload of a mesh, so a real loader keeps
 * what that decodes to, and points each of them into it.
 *
 * A loader brings its own JSON parser, so this program takes those numbers as arguments:
 *
 *     decode-view walk.bin 512 2990 ROTATIONS 40320 view.bin */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cubewarp/codec.h>

/* A few bytes can describe gigabytes. A loader should apply its limit to the sum of a file's views. */
static const size_t max_decoded_size = (size_t)1 << 30;

struct coded_view {
    const unsigned char* buffer; /* The data of the buffer that the extension names. */
    size_t buffer_size;
    size_t payload_offset; /* The extension's byteOffset, byteLength, decodedOffset and mode. */
    size_t payload_size;
    size_t decoded_offset;
    const char* mode;
    size_t size; /* The view's own byteLength. */
};

/* Returns null and sets `decoded` to view->size bytes from malloc, or returns what is wrong. */
static const char* decode_view(const struct coded_view* view, void** decoded) {
    if (view->payload_offset > view->buffer_size || view->payload_size > view->buffer_size - view->payload_offset) {
        return "the payload lies outside its buffer";
    }
    const unsigned char* payload = view->buffer + view->payload_offset;

    struct cubewarp_payload_info info;
    int32_t status = cubewarp_inspect_payload(payload, view->payload_size, &info);
    if (status != CUBEWARP_OK) return cubewarp_describe(status);
    if (strcmp(cubewarp_mode_name(info.mode), view->mode) != 0) return "the payload is not in the view's mode";
    /* The views of a mesh each take a part of what their payload decodes to. Any other view takes it all. */
    if (view->decoded_offset > info.decoded_size || view->size > info.decoded_size - view->decoded_offset) {
        return cubewarp_describe(CUBEWARP_WRONG_SIZE);
    }
    const uint64_t scratch_size = cubewarp_scratch_size(payload, view->payload_size);
    if (info.decoded_size > max_decoded_size || scratch_size > max_decoded_size) return "the view is too large";

    unsigned char* bytes = malloc((size_t)(info.decoded_size + scratch_size));
    if (!bytes) return "out of memory";
    status = cubewarp_decode_with_scratch(payload, view->payload_size, bytes, (size_t)info.decoded_size,
                                          bytes + info.decoded_size, (size_t)scratch_size);
    if (status != CUBEWARP_OK) {
        free(bytes);
        return cubewarp_describe(status);
    }
    memmove(bytes, bytes + view->decoded_offset, view->size);
    *decoded = bytes;
    return NULL;
}

static unsigned char* read_file(const char* path, size_t* size) {
    FILE* file = fopen(path, "rb");
    if (!file) return NULL;
    const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    unsigned char* bytes = length > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    if (bytes) *size = fread(bytes, 1, (size_t)length, file);
    fclose(file);
    return bytes;
}

static int write_file(const char* path, const void* bytes, size_t size) {
    FILE* file = fopen(path, "wb");
    if (!file) return 0;
    const size_t written = fwrite(bytes, 1, size, file);
    return fclose(file) == 0 && written == size;
}

int main(int argc, char** argv) {
    if (argc != 7 && argc != 8) {
        fputs("usage: decode-view BUFFER PAYLOAD_OFFSET PAYLOAD_LENGTH MODE VIEW_LENGTH OUTPUT [DECODED_OFFSET]\n",
              stderr);
        return 2;
    }
    size_t buffer_size = 0;
    unsigned char* buffer = read_file(argv[1], &buffer_size);
    const struct coded_view view = {.buffer = buffer,
                                    .buffer_size = buffer_size,
                                    .payload_offset = strtoul(argv[2], NULL, 10),
                                    .payload_size = strtoul(argv[3], NULL, 10),
                                    .decoded_offset = argc == 8 ? strtoul(argv[7], NULL, 10) : 0,
                                    .mode = argv[4],
                                    .size = strtoul(argv[5], NULL, 10)};

    void* decoded = NULL;
    const char* error = buffer ? decode_view(&view, &decoded) : "it cannot be read";
    if (!error && !write_file(argv[6], decoded, view.size)) error = "the output cannot be written";
    if (error) fprintf(stderr, "%s: %s\n", argv[1], error);
    free(decoded);
    free(buffer);
    return error ? 1 : 0;
}
