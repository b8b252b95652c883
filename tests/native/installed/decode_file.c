/* The least that uses <cubewarp/decoder.h>: decode-file <IN >OUT.glb */
#include <stdio.h>

#include <cubewarp/decoder.h>

int main(void) {
    static unsigned char file[1 << 20]; /* Room for any sample. */
    const size_t size = fread(file, 1, sizeof file, stdin);
    struct cubewarp_glb glb;
    const int32_t status = cubewarp_decode_to_glb(file, size, 0, &glb);
    if (status == CUBEWARP_OK) {
        fwrite(glb.data, 1, glb.size, stdout);
    } else {
        fprintf(stderr, "%s\n", glb.error);
    }
    cubewarp_free_glb(&glb);
    return status == CUBEWARP_OK ? 0 : 1;
}
