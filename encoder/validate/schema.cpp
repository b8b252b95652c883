// The schemas in extension-spec, written again as tables, so that the program needs no schema validator.
#include "encoder/validate/schema.hpp"

#include <cmath>
#include <set>

#include "decoder/gltf/packed_clips.hpp"

namespace cubewarp {
namespace {

struct Property {
    std::string_view name;
    bool required;
    std::string_view wanted;
    bool (*holds)(const Json& value);
};

template <int least, int multiple = 1>
bool is_whole(const Json& value) {
    return value.is_number() && value.get<double>() >= least && std::fmod(value.get<double>(), multiple) == 0;
}

constexpr Property nested_extensions{"extensions", false, "an object",
                                     [](const Json& value) { return value.is_object(); }};
constexpr Property any_extras{"extras", false, "", [](const Json& /*value*/) { return true; }};

constexpr std::array view_properties{
    Property{"buffer", true, "a whole number", is_whole<0>},
    Property{"byteOffset", false, "a multiple of 4", is_whole<0, 4>},
    Property{"byteLength", true, "a whole number above 0", is_whole<1>},
    Property{"decodedOffset", false, "a multiple of 4", is_whole<0, 4>},
    Property{"mode", true, "a string", [](const Json& value) { return value.is_string(); }},
    nested_extensions,
    any_extras};

constexpr std::array buffer_properties{
    Property{"fallback", false, "true or false", [](const Json& value) { return value.is_boolean(); }},
    nested_extensions, any_extras};

constexpr std::array packed_clip_properties{Property{"bufferView", true, "a whole number", is_whole<0>},
                                            nested_extensions, any_extras};

void check_object(const Json& object, const std::string& pointer, std::span<const Property> properties,
                  std::vector<Finding>& findings) {
    if (!object.is_object()) return findings.push_back({"SCHEMA", pointer, "must be an object"});
    for (const Property& property : properties) {
        const Json* value = member(object, property.name);
        if (value == nullptr && property.required)
            findings.push_back({"SCHEMA", pointer, "has no " + in_quotes(property.name)});
        if (value == nullptr || property.holds(*value)) continue;
        findings.push_back(
            {"SCHEMA", pointer + "/" + std::string(property.name), "must be " + std::string(property.wanted)});
    }
    for (const auto& entry : object.get_ref<const Json::object_t&>()) {
        if (std::ranges::count(properties, entry.first, &Property::name) > 0) continue;
        findings.push_back(
            {"UNKNOWN_PROPERTY", pointer, in_quotes(entry.first) + " is not a property of this object", false});
    }
}

}  // namespace

std::string extension_pointer(std::string_view collection, std::size_t index, std::string_view name) {
    return pointer_to(collection, index) + "/extensions/" + std::string(name);
}

void check_schemas(const Json& root, std::vector<Finding>& findings) {
    std::set<std::string_view> met;
    const auto check_all = [&](std::string_view collection, std::string_view name,
                               std::span<const Property> properties) {
        const auto all = array_member(root, collection);
        for (std::size_t i = 0; i < all.size(); ++i) {
            const Json* object = extension(all[i], name);
            if (object == nullptr) continue;
            const std::string pointer = extension_pointer(collection, i, name);
            check_object(*object, pointer, properties, findings);
            if (met.insert(name).second && std::ranges::count(array_member(root, "extensionsUsed"), Json(name)) == 0)
                findings.push_back({"NOT_DECLARED", pointer, "is not listed in extensionsUsed"});
        }
    };
    check_all("bufferViews", cubewarp_extension, view_properties);
    check_all("buffers", cubewarp_extension, buffer_properties);
    check_all("animations", packed_clips_extension, packed_clip_properties);
}

}  // namespace cubewarp
