/* The commands `pack` and `decode`, from C99 or another language.
 *
 * These functions may run on many threads at once, are safe on untrusted files, and never throw. The output appears
 * whole or not at all, and may be the input. No name or signature here ever changes.
 *
 * Each returns CUBEWARP_OK, CUBEWARP_BAD_ARGUMENT for a null path or an option that is wrong, or CUBEWARP_BAD_DATA for
 * any other failure. Each sets `*text`, for cubewarp_free_text(): to a JSON object after success, and otherwise to a
 * message that names the cause. It is null only if there was no memory for it.
 *
 * `root` is the folder that the model's URIs must stay inside. Null means the model's own. */
#ifndef CUBEWARP_ENCODER_H
#define CUBEWARP_ENCODER_H

#include <cubewarp/codec.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The two bounds are text such as "2mm" or "0.05%", or null for the default. The JSON is the report. */
int32_t cubewarp_pack_file(const char* input, const char* output, const char* root, const char* tolerance,
                           const char* position_error, char** text);

/* The JSON has a list, "warnings". */
int32_t cubewarp_decode_file(const char* input, const char* output, const char* root, char** text);

/* Null is allowed. */
void cubewarp_free_text(char* text);

#ifdef __cplusplus
}
#endif

#endif
