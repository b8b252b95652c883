// A module of its own, which turns the codec's text back into its bytes: it undoes spell() of build.mjs. JavaScript
// would run these loops before optimising them, and take as long over it as over loading a small model.
#include <cstddef>
#include <cstdint>

// `meanings` has the byte for each letter, and at 128 times a prefix's code plus the letter's, that for the pair.
// It overwrites the text, and returns the number of bytes.
extern "C" std::size_t unspell(const std::uint8_t* meanings, std::uint8_t* text, const std::uint8_t* text_end,
                               std::size_t locals_start, std::uint8_t* bytes) {
    constexpr unsigned last_prefix = '%';
    std::size_t size = 0;
    for (const std::uint8_t* next = text; next < text_end; ++size) {
        const unsigned code = *next++;
        text[size] = meanings[code > last_prefix ? code : 128 * code + *next++];
    }

    constexpr unsigned local_get = 0x20;
    constexpr unsigned local_tee = 0x22;
    const std::uint8_t* local = text + locals_start;
    for (std::size_t at = 0; at < size;) {
        const std::uint8_t byte = bytes[at++] = *text++;
        if (byte >= local_get && byte <= local_tee) bytes[at++] = *local++;
    }
    return size;
}
