#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"
#include "support/small_stack.hpp"

using namespace fixtures;
using namespace orrery;

namespace {

std::string nested_in(std::string_view opener, char closer, std::size_t depth) {
    std::string text;
    for (std::size_t level = 0; level < depth; ++level) {
        text += opener;
    }
    return text + '0' + std::string(depth, closer);
}

/// A file of one node, "fox", that has `value` in three places that the reader does not look at.
std::string with_unread(const std::string& value) {
    return gltf_with(R"("extras":)" + value + R"(,"nodes":[{"extras":{"note":)" + value +
                     R"(},"extensions":{"ACME_notes":)" + value + R"(},"name":"fox"}])");
}

void expect_syntax_fault(std::string_view file, const std::string& cause) {
    expect_refused(file, "is not valid JSON: at line " + cause);
}

}  // namespace

TEST_CASE("JSON is accepted however a writer spells it") {
    const gltf::Model model = load(gltf_with(R"("extras":[100000000000000000000000,{ },[ ],"\""],
        "nodes":[{"children":[1.0],"mesh":null,"name":"first","n\u0061me" : "last"},{}])"));
    CHECK(model.nodes()[0].children == std::vector{1U});
    CHECK(model.nodes()[0].name == "last");
}

TEST_CASE("valid JSON in data that is never read cannot fail a load") {
    for (const std::string& value : std::vector<std::string>{
             R"("caf\udce9")", R"("\ud800")", R"("\uD800\u0041\ud800\\\udc00\ud800")",
             R"({"\udc00":"\u0000\/"})", R"("]}\"{[")", "1e999", "-1E+999", "1e-999",
             "1e99999999999999999999999", "0e99999999999999999999999", std::string(400, '9'),
             "-18446744073709551616", "0." + std::string(2000, '3'), nested_in("[", ']', 129),
             nested_in("[", ']', 100'000), nested_in(R"({"]":)", '}', 100'000)}) {
        CAPTURE(value.substr(0, 40));
        const gltf::Model model = load(with_unread(value));
        CHECK(model.find_node("fox") == 0U);
        CHECK(model.warnings().empty());
    }
}

TEST_CASE("a number of any length is read to the nearest float") {
    const auto x_of = [](const std::string& number) {
        const gltf::Model model =
            load(gltf_with(R"("nodes":[{"translation":[)" + number + ",0,0]}]"));
        Hierarchy scene(Options{.threads = 1});
        return scene.local(model.instantiate(scene).node(0)).translation.x;
    };
    CHECK(x_of("0.100000001490116119384765625") == 0.1F);
    CHECK(x_of("-0.707106781186547524400844") == -0.707106781186547524400844F);
    CHECK(x_of("100000000000000000000000") == 1e23F);
    CHECK(x_of("18446744073709551615") == 0x1p64F);
    CHECK(x_of("1e-999") == 0);
}

TEST_CASE("a number that is read, and too large, is named") {
    expect_refused(gltf_with(R"("nodes":[{"scale":[1,-1e999,1]}])"),
                   "nodes[0].scale[1] is too large for a float");
    expect_refused(gltf_with(R"("nodes":[{"children":[1e999]}])"),
                   "nodes[0].children[0] is too large");
}

TEST_CASE("half a surrogate pair in a name is read as the replacement character") {
    const gltf::Model model =
        load(gltf_with(R"("nodes":[{"name":"\udce9\ud83e\ud83e\udd8a\\udce9"}])"));
    CHECK(model.nodes()[0].name == "\xEF\xBF\xBD\xEF\xBF\xBD\xF0\x9F\xA6\x8A\\udce9");
}

TEST_CASE("JSON is read only to the limit on its depth") {
    const std::string file = gltf_with(R"("nodes":[{"children":[]},{"scale":[1,2,3]}])");
    CHECK(try_load(file, {.limits = {.json_depth = 4}}));
    expect_in(try_load(file, {.limits = {.json_depth = 3}}).message(),
              "nodes[1].scale has JSON nested deeper than the limit of 3");
}

TEST_CASE("deep JSON is read on a small stack when the limit is lifted") {
    const std::string file = with_unread(nested_in("[", ']', 100'000));
    bool loaded = false;
    orrery::test::on_small_stack(
        [&] { loaded = static_cast<bool>(try_load(file, {.limits = {.json_depth = SIZE_MAX}})); });
    CHECK(loaded);
}

TEST_CASE("a fault of syntax is given with its line and column") {
    const auto refused = expect_syntax_fault;
    refused("{\n\"a\":[1,\n NaN]}", "3, column 2, expected a value but found \"NaN]}\"");
    refused("{\"a\":1,}", "1, column 8, expected a key in double quotes");
    refused("{'a':1}", "1, column 2, expected a key in double quotes");
    refused("{\"a\" 1}", "1, column 6, expected a colon");
    refused("{\"a\":\"b\" \"c\":1}", "1, column 10, expected a comma or }");
    refused("{\"a\":[1 2]}", "1, column 9, expected a comma or ]");
    refused("{\"a\":[1,]}", "1, column 9, expected a value");
    refused("{\"a\":\"c:\\models\"}", "1, column 10, expected an escape");
    refused("{\"a\":\"\\u12\"}", "1, column 8, expected an escape");
    refused("{\"a\":\"b\nc\"}", "1, column 8, expected a closing quotation mark");
    // With SIMD, simdjson meets this as an unclosed string, and without as a missing colon.
    refused("{\"a:1,\"b\":2}", "1, column 8, expected a");
    refused("{}{}", "1, column 3, expected the end of the file");
    refused("{}}", "1, column 3, expected the end of the file");
    refused("// note\n{}", "1, column 1, expected an object");
}

TEST_CASE("JSON that is cut short is refused at its first fault") {
    const auto refused = expect_syntax_fault;
    refused("{\"a\":\"b", "1, column 8, expected a closing quotation mark but found the end");
    refused("{\"a\":1", "1, column 7, expected a comma or } but found the end");
    refused("{\"a\":{}", "1, column 8, expected a comma or } but found the end");
    refused("{\"a\":[1", "1, column 8, expected a comma or ] but found the end");
    refused("{\"a\":", "1, column 6, expected a value but found the end");
    refused("{\"a\":nope,\"b\":[", "1, column 6, expected a value");
}

TEST_CASE("a value that is not JSON is refused even where it is never read") {
    for (const char* value : {"01", "1.", "-", "1e", "+1", ".5", "1e999x", "tru", "nulll"}) {
        CAPTURE(value);
        expect_syntax_fault("{\"extras\":" + std::string(value) + '}',
                            "1, column 11, expected a value");
    }
}
