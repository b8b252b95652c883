/* Runs test vectors through the C header: vectors FILE.payload...
 *
 * What the valid ones decode to goes to standard output, so that two processors' bits can be compared. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cubewarp/codec.h>

enum { guard_size = 256, guard_byte = 0xA5, max_decoded_size = 1 << 24 };

static const char* current_path = "";

static void require(bool holds, const char* problem) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", current_path, problem);
    exit(1);
}

struct bytes {
    unsigned char* data;
    size_t size;
};

static struct bytes read_file(const char* path) {
    FILE* file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "a file cannot be opened");
    const size_t size = (size_t)ftell(file);
    const struct bytes bytes = {malloc(size), size};
    rewind(file);
    require(bytes.data && fread(bytes.data, 1, size, file) == size, "a file cannot be read");
    fclose(file);
    return bytes;
}

/* Decodes between two guards, which must come through whatever the status is. */
static int32_t decode(struct bytes payload, struct cubewarp_payload_info* info, struct bytes* decoded) {
    int32_t status = cubewarp_inspect_payload(payload.data, payload.size, info);
    if (status != CUBEWARP_OK) return status;
    require(info->decoded_size <= max_decoded_size, "it is too large for a test vector");

    const size_t size = (size_t)info->decoded_size;
    unsigned char* block = malloc(size + 2 * guard_size);
    require(block != NULL, "out of memory");
    for (size_t i = 0; i < size + 2 * guard_size; ++i) block[i] = guard_byte;
    status = cubewarp_decode_payload(payload.data, payload.size, block + guard_size, size);
    for (size_t i = 0; i < guard_size; ++i) {
        require(block[i] == guard_byte && block[guard_size + size + i] == guard_byte, "it wrote outside its buffer");
    }
    for (size_t i = 0; i < size; ++i) block[i] = block[guard_size + i];
    *decoded = (struct bytes){block, size};
    return status;
}

static void require_close(const void* decoded, const void* expected, size_t size, uint32_t format) {
    if (format == CUBEWARP_FORMAT_SNORM16) {
        for (size_t i = 0; i < size / sizeof(int16_t); ++i) {
            require(abs(((const int16_t*)decoded)[i] - ((const int16_t*)expected)[i]) <= 1, "a short is wrong");
        }
        return;
    }
    for (size_t i = 0; i < size / sizeof(float); ++i) {
        const float error = ((const float*)decoded)[i] - ((const float*)expected)[i];
        require(error >= -0x1p-19F && error <= 0x1p-19F, "a float is wrong");
    }
}

static void check_valid(const char* name, const struct cubewarp_payload_info* info, struct bytes decoded) {
    require(strstr(name, "rotations-") != name || info->mode == CUBEWARP_MODE_ROTATIONS, "it is not seen as rotations");
    require(strstr(name, "frames-") != name || info->mode == CUBEWARP_MODE_FRAMES, "it is not seen as frames");
    require(strstr(name, "vertices-") != name || info->mode == CUBEWARP_MODE_VERTICES, "it is not seen as vertices");
    require(strstr(name, "vectors-") != name || info->mode == CUBEWARP_MODE_VECTORS, "it is not seen as vectors");
    require(!strstr(name, "-stream") || info->layout == CUBEWARP_LAYOUT_STREAM, "it is not seen as a stream");
    require(!strstr(name, "-packed") || info->layout == CUBEWARP_LAYOUT_PACKED, "it is not seen as packed");

    char path[FILENAME_MAX];
    const int stem = (int)(strrchr(current_path, '.') - current_path);
    snprintf(path, sizeof path, "%.*s.decoded", stem, current_path);
    const struct bytes expected = read_file(path);
    require(decoded.size == expected.size, "the decoded size is wrong");
    require_close(decoded.data, expected.data, decoded.size, info->format);
    const int is_exact = info->mode == CUBEWARP_MODE_VERTICES || info->mode == CUBEWARP_MODE_VECTORS;
    require(!is_exact || memcmp(decoded.data, expected.data, decoded.size) == 0, "a float is not exact");
    require(fwrite(decoded.data, 1, decoded.size, stdout) == decoded.size, "the output cannot be written");
    free(expected.data);
}

int main(int argc, char** argv) {
    int valid = 0;
    int rejected = 0;
    for (int i = 1; i < argc; ++i) {
        current_path = argv[i];
        const char* slash = strrchr(current_path, '/');
        const char* name = slash ? slash + 1 : current_path;
        const struct bytes payload = read_file(current_path);
        struct cubewarp_payload_info info;
        struct bytes decoded = {NULL, 0};
        const int32_t status = decode(payload, &info, &decoded);

        /* An invalid vector's name starts with a label, in capitals. */
        if (name[0] >= 'a') {
            require(status == CUBEWARP_OK, cubewarp_describe(status));
            check_valid(name, &info, decoded);
            ++valid;
        } else {
            require(!strstr(name, "PAYLOAD_UNSUPPORTED") || status == CUBEWARP_UNSUPPORTED, "it must be unsupported");
            rejected += status != CUBEWARP_OK;
        }
        free(decoded.data);
        free(payload.data);
    }
    require(valid > 0 && rejected > 0, "there must be both valid and invalid vectors");
    fprintf(stderr, "%d vectors match, and %d of %d invalid ones are rejected\n", valid, rejected, argc - 1 - valid);
    return 0;
}
