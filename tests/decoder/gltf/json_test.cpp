#include "decoder/gltf/json.hpp"

#include <random>

#include <doctest/doctest.h>

#include "decoder/gltf/bytes.hpp"

namespace cubewarp::test {
namespace {

// The tree as the library prints it, or the fault.
std::string our_reading(const std::string& text) {
    try {
        const Json json = parse_json(bytes_of(text));
        CHECK(print_json(json) == json.dump());
        return json.dump();
    } catch (const Error& error) {
        CHECK(error.cause().starts_with("not valid JSON: "));
        CHECK(error.cause() != "not valid JSON: ");
        return "refused";
    }
}

std::string library_reading(const std::string& text) {
    const Json json = Json::parse(text, nullptr, false);
    return json.is_discarded() ? "refused" : json.dump();
}

const std::string every_kind_of_json =
    "\xEF\xBB\xBF { \"a\":[0,-0,-0.0,1e2,1E-2,2.5e+30,1e-400,4e-320,0.1,18446744073709551615,18446744073709551616,\n"
    "-9223372036854775808,-9223372036854775809],\t\"\\u0061\":{},\"b\":[[],{\"\":null}],\r\n"
    "\"c\\n\":[true,false,\"\\\"\\\\\\/\\ud83d\\ude00\\u0000\",\"h\xC3\xA9\x7F\",\"plain\"],\"n\":[-7,1e-400,3.0] }";

}  // namespace

TEST_CASE("JSON is read and printed as the library would") {
    const auto check_all = [](std::initializer_list<std::string> texts) {
        for (const std::string& text : texts) CHECK_MESSAGE(our_reading(text) == library_reading(text), text);
    };
    check_all({"", "[1,]", R"({"a":1,})", "{a:1}", "tru", "truefalse", "{} x", every_kind_of_json});
    check_all({"1e999", "01", "-", "1.", ".5", "+1", "1e"});
    check_all({"[-0,-0.0,1e2,0.1,4e-320,18446744073709551615,18446744073709551616,-9223372036854775809]"});
    check_all({R"("\)", R"("\ud83d")", "\"\xFF\"", "\"\t\""});
    check_all({"\xEF\xBB{}", " \xEF\xBB\xBF{}", std::string("{} \0\0x", 6), std::string("[1\0]", 4)});
    CHECK(our_reading(every_kind_of_json) != "refused");
}

TEST_CASE("damaged JSON is refused just where the library refuses it") {
    const std::string_view marks = "{}[]\",:\\-+.eE019 u\xC3\n";
    std::mt19937 random(1);
    for (std::size_t at = 0; at < every_kind_of_json.size(); ++at) {
        std::string changed = every_kind_of_json;
        changed[at] = marks[random() % marks.size()];
        for (const std::string& text :
             {changed, every_kind_of_json.substr(0, at), std::string(every_kind_of_json).erase(at, 1)})
            CHECK_MESSAGE(our_reading(text) == library_reading(text), text);
    }
}

TEST_CASE("of two equal keys the last wins, in an object of any size") {
    for (const std::size_t count : {3, 100}) {
        std::string text = "{";
        for (std::size_t i = 0; i < count; ++i) text += "\"k" + std::to_string(i) + "\":0,";
        const Json json = parse_json(bytes_of(text + "\"k1\":7}"));
        CHECK(json.size() == count);
        CHECK(print_json(json).starts_with(R"({"k0":0,"k1":7,"k2":0)"));
    }
}

}  // namespace cubewarp::test
