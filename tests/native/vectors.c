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

static unsigned char* guarded_block(size_t size) {
    unsigned char* block = malloc(size + 2 * guard_size);
    require(block != NULL, "out of memory");
    for (size_t i = 0; i < size + 2 * guard_size; ++i) block[i] = guard_byte;
    return block;
}

static void require_guards(const unsigned char* block, size_t size) {
    for (size_t i = 0; i < guard_size; ++i) {
        require(block[i] == guard_byte && block[guard_size + size + i] == guard_byte, "it wrote outside its buffer");
    }
}

/* The destination and the scratch memory are each between two guards, which must come through whatever the status is.
 */
static int32_t decode(struct bytes payload, struct cubewarp_payload_info* info, struct bytes* decoded) {
    int32_t status = cubewarp_inspect_payload(payload.data, payload.size, info);
    if (status != CUBEWARP_OK) return status;
    require(info->decoded_size <= max_decoded_size, "it is too large for a test vector");

    const size_t size = (size_t)info->decoded_size;
    const size_t scratch_size = (size_t)cubewarp_scratch_size(payload.data, payload.size);
    require(scratch_size == 0 || info->mode == CUBEWARP_MODE_MESH, "only a mesh may need scratch memory");
    unsigned char* block = guarded_block(size);
    unsigned char* scratch = guarded_block(scratch_size);
    status = info->mode == CUBEWARP_MODE_MESH
                 ? cubewarp_decode_with_scratch(payload.data, payload.size, block + guard_size, size,
                                                scratch + guard_size, scratch_size)
                 : cubewarp_decode_payload(payload.data, payload.size, block + guard_size, size);
    require_guards(block, size);
    require_guards(scratch, scratch_size);
    free(scratch);
    for (size_t i = 0; i < size; ++i) block[i] = block[guard_size + i];
    *decoded = (struct bytes){block, size};
    return status;
}

/* The vector's other files have the same name, with another ending. */
static const char* path_with(const char* ending) {
    static char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%.*s.%s", (int)(strrchr(current_path, '.') - current_path), current_path, ending);
    return path;
}

/* Floats that are close enough replace the expected ones, so that at the end all bytes can be compared exactly. */
static void accept_floats(struct bytes decoded, struct bytes expected, size_t offset, size_t count, float tolerance) {
    require(offset + count * sizeof(float) <= expected.size, "floats are expected past the end");
    const float* ours = (const float*)(decoded.data + offset);
    float* theirs = (float*)(expected.data + offset);
    for (size_t i = 0; i < count; ++i) {
        const float error = ours[i] - theirs[i];
        if (error >= -tolerance && error <= tolerance) theirs[i] = ours[i];
    }
}

static void accept_shorts(struct bytes decoded, struct bytes expected) {
    const int16_t* ours = (const int16_t*)decoded.data;
    int16_t* theirs = (int16_t*)expected.data;
    for (size_t i = 0; i < expected.size / sizeof(int16_t); ++i) {
        if (abs(ours[i] - theirs[i]) <= 1) theirs[i] = ours[i];
    }
}

/* Those of the storages from constant to components, without their tangents. See E.1 and E.10. */
static void accept_clip_rotations(struct bytes decoded, struct bytes expected) {
    const uint32_t* words = (const uint32_t*)expected.data;
    for (size_t i = 0; i < words[1]; ++i) {
        const uint32_t* entry = words + 3 + 6 * i;
        const unsigned char* kinds = (const unsigned char*)&entry[1]; /* The property, easing and storage. */
        if (kinds[0] != 1 || kinds[2] < 2 || kinds[2] > 4) continue;
        for (size_t key = 0; key < entry[2]; ++key) {
            accept_floats(decoded, expected, entry[5] + 16 * (kinds[1] == 2 ? 3 * key + 1 : key), 4, 0x1p-19F);
        }
    }
}

static void accept_mesh_directions(struct bytes decoded, struct bytes expected) {
    FILE* file = fopen(path_with("directions"), "rb");
    require(file != NULL, "its list of directions cannot be opened");
    for (char line[64]; fgets(line, sizeof line, file);) {
        char* rest = line;
        const size_t offset = strtoul(rest, &rest, 10);
        const size_t count = strtoul(rest, &rest, 10);
        const size_t stride = strtoul(rest, &rest, 10);
        for (size_t i = 0; i < count; ++i) accept_floats(decoded, expected, offset + i * stride, 3, 0x1p-15F);
    }
    fclose(file);
}

static void check_valid(const char* name, const struct cubewarp_payload_info* info, struct bytes decoded) {
    require(strstr(name, "rotations-") != name || info->mode == CUBEWARP_MODE_ROTATIONS, "it is not seen as rotations");
    require(strstr(name, "frames-") != name || info->mode == CUBEWARP_MODE_FRAMES, "it is not seen as frames");
    require(strstr(name, "vertices-") != name || info->mode == CUBEWARP_MODE_VERTICES, "it is not seen as vertices");
    require(strstr(name, "vectors-") != name || info->mode == CUBEWARP_MODE_VECTORS, "it is not seen as vectors");
    require(strstr(name, "mesh-") != name || info->mode == CUBEWARP_MODE_MESH, "it is not seen as a mesh");
    require(!strstr(name, "-stream") || info->layout == CUBEWARP_LAYOUT_STREAM, "it is not seen as a stream");
    require(!strstr(name, "-packed") || info->layout == CUBEWARP_LAYOUT_PACKED, "it is not seen as packed");

    const struct bytes expected = read_file(path_with("decoded"));
    require(decoded.size == expected.size, "the decoded size is wrong");
    if (info->format == CUBEWARP_FORMAT_SNORM16) {
        accept_shorts(decoded, expected);
    } else if (info->mode == CUBEWARP_MODE_ROTATIONS || info->mode == CUBEWARP_MODE_FRAMES) {
        accept_floats(decoded, expected, 0, decoded.size / sizeof(float), 0x1p-19F);
    } else if (info->mode == CUBEWARP_MODE_CLIP) {
        accept_clip_rotations(decoded, expected);
    } else if (info->mode == CUBEWARP_MODE_MESH) {
        accept_mesh_directions(decoded, expected);
    }
    require(memcmp(decoded.data, expected.data, decoded.size) == 0, "it decodes to the wrong bytes");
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
