// pack and decode for C. Whatever is thrown becomes a status and a message.
#include <cubewarp/encoder.h>

#include <algorithm>
#include <new>
#include <stdexcept>

#include <cubewarp/encoder.hpp>

#include "encoder/pipeline/decode.hpp"
#include "encoder/report/report.hpp"
#include "encoder/support/tolerance.hpp"

namespace {

char* copy_for_c(std::string_view text) noexcept {
    char* copy = new (std::nothrow) char[text.size() + 1]{};
    if (copy != nullptr) std::ranges::copy(text, copy);
    return copy;
}

void take_bound(const char* text, std::optional<double>& distance, double& percent) {
    if (text != nullptr) cubewarp::parse_tolerance(text).put_into(distance, percent);
}

// `work` takes the options for reading, and returns the JSON.
template <class Work>
int32_t run_for_c(const char* input, const char* output, const char* root, char** text, Work work) noexcept {
    if (text == nullptr) return CUBEWARP_BAD_ARGUMENT;
    try {
        if (input == nullptr || output == nullptr) throw std::invalid_argument("a path is a null pointer");
        cubewarp::ReadOptions options;
        if (root != nullptr) options.root = root;
        *text = copy_for_c(work(options));
        return CUBEWARP_OK;
    } catch (const std::invalid_argument& error) {
        *text = copy_for_c(error.what());
        return CUBEWARP_BAD_ARGUMENT;
    } catch (const std::exception& error) {
        *text = copy_for_c(error.what());
        return CUBEWARP_BAD_DATA;
    }
}

}  // namespace

int32_t cubewarp_pack_file(const char* input, const char* output, const char* root, const char* tolerance,
                           const char* position_error, char** text) {
    return run_for_c(input, output, root, text, [&](const cubewarp::ReadOptions& read) {
        cubewarp::PackOptions options;
        options.read = read;
        take_bound(tolerance, options.tolerance_distance, options.tolerance_percent);
        take_bound(position_error, options.position_error_distance, options.position_error_percent);
        return cubewarp::pack_file(input, output, options);
    });
}

int32_t cubewarp_decode_file(const char* input, const char* output, const char* root, char** text) {
    return run_for_c(input, output, root, text, [&](const cubewarp::ReadOptions& read) {
        return cubewarp::dump_report({{"warnings", cubewarp::decode_paths(input, output, read)}});
    });
}

// NOLINTNEXTLINE(readability-non-const-parameter): it takes what the others gave, as free() does.
void cubewarp_free_text(char* text) {
    delete[] text;
}
