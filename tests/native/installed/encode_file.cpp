// The least that uses cubewarp::encoder, to show that its installed libraries link: encode-file IN OUT
#include <cubewarp/encoder.hpp>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    cubewarp::encode_file(argv[1], argv[2]);
    return 0;
}
