/* What the C header promises beyond decoding: its binary layout, and its answers to a caller's mistakes.
 *
 *     contract ROTATIONS.payload MESH.payload */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cubewarp/codec.h>

static int failures = 0;

static void check(int holds, const char* text) {
    if (!holds) fprintf(stderr, "failed: %s\n", text);
    failures += !holds;
}

#define CHECK(condition) check((condition), #condition)

static void check_layout(void) {
    CHECK(sizeof(struct cubewarp_payload_info) == 64);
    CHECK(offsetof(struct cubewarp_payload_info, decoded_size) == 0);
    CHECK(offsetof(struct cubewarp_payload_info, count) == 8);
    CHECK(offsetof(struct cubewarp_payload_info, mode) == 12);
    CHECK(offsetof(struct cubewarp_payload_info, layout) == 16);
    CHECK(offsetof(struct cubewarp_payload_info, format) == 20);
}

static void check_names(void) {
    CHECK(!strcmp(cubewarp_mode_name(0), "ROTATIONS"));
    CHECK(!strcmp(cubewarp_mode_name(1), "FRAMES"));
    CHECK(!strcmp(cubewarp_mode_name(2), "VERTICES"));
    CHECK(!strcmp(cubewarp_mode_name(3), "VECTORS"));
    CHECK(!strcmp(cubewarp_mode_name(4), "CLIP"));
    CHECK(!strcmp(cubewarp_mode_name(5), "MESH"));
    CHECK(!strcmp(cubewarp_mode_name(256), ""));
    CHECK(!strcmp(cubewarp_describe(1), "the payload is cut short"));
    CHECK(!strcmp(cubewarp_describe(256), "unknown status"));
    CHECK(!strcmp(cubewarp_describe(-2), "unknown status"));
    CHECK(strstr(cubewarp_describe(-1), "aligned") != NULL);
}

/* The payload is at the start of `memory`, which has room for the decoded bytes as well. */
static void check_arguments(unsigned char* memory, size_t payload_size, size_t memory_size) {
    struct cubewarp_payload_info info = {.count = 7, .reserved = {[9] = 1}};
    CHECK(cubewarp_inspect_payload(NULL, 0, &info) == CUBEWARP_TRUNCATED);
    CHECK(cubewarp_inspect_payload(NULL, 4, &info) == CUBEWARP_BAD_ARGUMENT);
    CHECK(cubewarp_inspect_payload(memory, payload_size, NULL) == CUBEWARP_BAD_ARGUMENT);
    CHECK(info.count == 7);
    CHECK(cubewarp_inspect_payload(memory, payload_size, &info) == CUBEWARP_OK);
    CHECK(info.reserved[9] == 0);
    CHECK(info.decoded_size == 4 * sizeof(float) * info.count);

    const size_t size = (size_t)info.decoded_size;
    const size_t offset = (payload_size + 3) / 4 * 4;
    CHECK(offset + size + 4 <= memory_size);
    if (failures) return;
    unsigned char* after = memory + offset;
    CHECK(cubewarp_decode_payload(memory, payload_size, after, size) == CUBEWARP_OK);
    CHECK(cubewarp_decode_payload(memory, payload_size, after, size + 4) == CUBEWARP_WRONG_SIZE);
    CHECK(cubewarp_decode_payload(memory, payload_size - 1, after, size) == CUBEWARP_TRUNCATED);
    CHECK(cubewarp_decode_payload(memory, payload_size, after + 1, size) == CUBEWARP_BAD_ARGUMENT);
    CHECK(cubewarp_decode_payload(memory, payload_size, after - 4, size) == CUBEWARP_BAD_ARGUMENT);
    CHECK(cubewarp_decode_payload(memory + 4, payload_size, memory, size) == CUBEWARP_BAD_ARGUMENT);
    CHECK(cubewarp_decode_payload(memory, payload_size, NULL, size) == CUBEWARP_BAD_ARGUMENT);
    CHECK(cubewarp_decode_payload(NULL, payload_size, after, size) == CUBEWARP_BAD_ARGUMENT);
}

/* The same for a mesh, with room for its scratch memory too. */
static void check_scratch(unsigned char* memory, size_t payload_size, size_t memory_size) {
    struct cubewarp_payload_info info;
    CHECK(cubewarp_inspect_payload(memory, payload_size, &info) == CUBEWARP_OK);
    CHECK(cubewarp_scratch_size(NULL, payload_size) == 0);
    CHECK(cubewarp_scratch_size(memory, 5) == 0);
    const size_t scratch_size = (size_t)cubewarp_scratch_size(memory, payload_size);
    const size_t offset = (payload_size + 3) / 4 * 4;
    CHECK(!failures && scratch_size > 0 && offset + info.decoded_size + scratch_size + 4 <= memory_size);
    if (failures) return;

    const size_t size = (size_t)info.decoded_size;
    unsigned char* to = memory + offset;
    unsigned char* after = to + size;
    CHECK(cubewarp_decode_with_scratch(memory, payload_size, to, size, after, scratch_size) == CUBEWARP_OK);
    CHECK(cubewarp_decode_with_scratch(memory, payload_size, to, size, after, scratch_size + 4) == CUBEWARP_OK);
    CHECK(cubewarp_decode_with_scratch(memory, payload_size, to, size, after, scratch_size - 1) == CUBEWARP_WRONG_SIZE);
    CHECK(cubewarp_decode_payload(memory, payload_size, to, size) == CUBEWARP_WRONG_SIZE);
    CHECK(cubewarp_decode_with_scratch(memory, payload_size, to, size, NULL, scratch_size) == CUBEWARP_BAD_ARGUMENT);
    CHECK(cubewarp_decode_with_scratch(memory, payload_size, to, size, after + 1, scratch_size) ==
          CUBEWARP_BAD_ARGUMENT);
    CHECK(cubewarp_decode_with_scratch(memory, payload_size, to, size, after - 4, scratch_size) ==
          CUBEWARP_BAD_ARGUMENT);
    CHECK(cubewarp_decode_with_scratch(memory, payload_size, to, size, memory, 4) == CUBEWARP_BAD_ARGUMENT);
}

static size_t read_into(void* memory, size_t memory_size, const char* path) {
    FILE* file = fopen(path, "rb");
    CHECK(file != NULL);
    if (!file) return 0;
    const size_t size = fread(memory, 1, memory_size, file);
    fclose(file);
    return size;
}

int main(int argc, char** argv) {
    static uint32_t memory[1 << 18];
    if (argc != 3) return 2;

    check_layout();
    check_names();
    check_arguments((unsigned char*)memory, read_into(memory, sizeof memory, argv[1]), sizeof memory);
    check_scratch((unsigned char*)memory, read_into(memory, sizeof memory, argv[2]), sizeof memory);
    return failures ? 1 : 0;
}
