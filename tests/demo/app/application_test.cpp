// The whole program, off screen: its pictures, its events and its command line.
#include "app/application.hpp"
#include "app/run.hpp"
#include "scenes/crowd/crowd.hpp"
#include "scenes/solar.hpp"
#include "scenes/tank.hpp"
#include "support/catch.hpp"
#include "support/display.hpp"

#include <SDL.h>
#include <stb_image.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>
#include <sstream>

namespace demo {
namespace {

using orrery::test::hide_display;

CommandLine small_run(const char* scene) {
    hide_display();
    return {.scene = &find_scene(scene), .size = {480, 270}, .samples = 1, .show_ui = false};
}

Picture picture_of(Application& application) {
    application.draw_frame(0);
    CHECK(glGetError() == GL_NO_ERROR);
    return application.window().capture();
}

glm::vec2 pixel_of(Application& application, const glm::vec3& point) {
    const Scene& scene = application.runner().scene();
    const View view =
        scene.camera.view(scene.hierarchy.origin(), application.window().size_in_pixels());
    return view.pixel_of(point).value_or(glm::vec2(-1));
}

/// The mean of a square of pixels, each channel from 0 to 1.
glm::vec3 colour_near(const Picture& picture, const glm::ivec2& centre, int reach = 0) {
    glm::vec3 sum(0);
    for (int y = centre.y - reach; y <= centre.y + reach; ++y) {
        for (int x = centre.x - reach; x <= centre.x + reach; ++x) {
            sum += to_channels(picture.pixels.at(y * picture.size.x + x));
        }
    }
    return sum / static_cast<float>((2 * reach + 1) * (2 * reach + 1));
}

void push_click(const glm::ivec2& point) {
    for (const Uint32 type : {SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP}) {
        SDL_Event event{};
        event.button.type = type;
        event.button.button = SDL_BUTTON_LEFT;
        event.button.x = point.x;
        event.button.y = point.y;
        SDL_PushEvent(&event);
    }
}

struct Outcome {
    int status;
    std::string out;
    std::string errors;
};

Outcome run_with(std::vector<const char*> arguments) {
    hide_display();
    arguments.insert(arguments.begin(), "orrery-demo");
    std::ostringstream out;
    std::ostringstream errors;
    const int status = run(arguments, out, errors);
    return {status, out.str(), errors.str()};
}

bool mentions(const std::string& text, const char* words) {
    return text.find(words) != std::string::npos;
}

/// A new, empty folder, which is the working directory until this object is destroyed.
class ScratchFolder {
public:
    ScratchFolder() {
        std::filesystem::create_directory(path_);
        std::filesystem::current_path(path_);
    }
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::current_path(before_, ignored);
        std::filesystem::remove_all(path_, ignored);
    }

private:
    std::filesystem::path before_ = std::filesystem::current_path();
    std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                  ("orrery-demo-" + std::to_string(std::random_device()()));
};

TEST_CASE("every scene renders with its panels, and moves by itself") {
    CommandLine line = small_run("arm");
    line.size = {800, 450};
    line.show_ui = true;
    Application application(line);
    for (const SceneEntry& entry : scene_list()) {
        INFO(entry.name);
        application.runner().request(entry, {.count = 500});
        std::array<std::vector<int>, 2> between_panels;
        for (std::vector<int>& seen : between_panels) {
            for (int step = 0; step < 20; ++step) {
                application.runner().advance(0.1, {});
            }
            const Picture picture = picture_of(application);
            for (int y = 0; y < 380; ++y) {
                for (const Colour& pixel : std::span(picture.pixels).subspan(y * 800 + 280, 240)) {
                    seen.push_back(pixel.red << 16 | pixel.green << 8 | pixel.blue);
                }
            }
        }
        CHECK(&application.runner().entry() == &entry);
        CHECK(std::set(between_panels[0].begin(), between_panels[0].end()).size() > 100);
        CHECK((between_panels[0] != between_panels[1]));
    }
}

TEST_CASE("the galaxy has a bright warm core and blue arms, on black") {
    Application application(small_run("galaxy"));
    const Picture picture = picture_of(application);
    const glm::vec3 core = colour_near(picture, pixel_of(application, {0, 0, 0}), 12);
    CHECK(core.x > 0.75F);
    CHECK(core.x > core.z + 0.05F);

    glm::vec3 arms(0);
    for (int step = 0; step < 32; ++step) {
        const glm::vec3 place =
            about_y(full_turn * static_cast<float>(step) / 32) * glm::vec3(600, 0, 0);
        arms += colour_near(picture, pixel_of(application, place), 2) / 32.0F;
    }
    CHECK(arms.z > 0.25F);
    CHECK(arms.z > arms.x + 0.05F);
    CHECK(colour_near(picture, {12, 12}, 10).z < 0.1F);
}

TEST_CASE("the sun is yellow, and a click on the earth flies to it, lit on its sunward side") {
    Application application(small_run("solar"));
    const auto& solar = dynamic_cast<Solar&>(application.runner().scene());
    const Picture whole = picture_of(application);
    const glm::vec3 sun = colour_near(whole, pixel_of(application, {0, 0, 0}), 2);
    CHECK(std::min(sun.x, sun.y) > 0.85F);
    CHECK(sun.z < sun.y - 0.1F);

    push_click(pixel_of(application, {100, 0, 0}));
    application.draw_frame(0);
    REQUIRE(solar.camera.followed() == solar.earth);
    application.runner().paused = true;
    application.runner().scene().camera.yaw = 0;
    application.draw_frame(10);

    const Picture close = picture_of(application);
    const glm::vec3 day = colour_near(close, pixel_of(application, {98.8F, 0, 0}), 4);
    const glm::vec3 night = colour_near(close, pixel_of(application, {101.2F, 0, 0}), 4);
    CHECK(day.y > 1.4F * night.y);
    CHECK(day.y + day.z > 2 * day.x);
}

TEST_CASE("the tank is drawn where it stands, mirrored or not, and casts a shadow") {
    Application application(small_run("tank"));
    auto& tank = dynamic_cast<Tank&>(application.runner().scene());
    tank.camera.pitch = 1.4F;
    for (const float side : {1.0F, -1.0F}) {
        tank.hierarchy.set_scale(tank.hull, {side, 1, 1});
        const Picture picture = picture_of(application);
        const auto seen_at = [&](const glm::vec3& point) {
            return colour_near(picture, pixel_of(application, point));
        };
        const glm::vec3 hatch = seen_at({0.35F * side, 2.47F, 0.1F});
        CHECK(hatch.z > hatch.x + 0.2F);
        CHECK(hatch.y > 0.5F);
        CHECK(seen_at({-2.6F, 0, 0.5F}).y < 0.8F * seen_at({2.8F, 0, 0.5F}).y);
    }
}

TEST_CASE("the market's paving is sunlit, but not in the shadow of the houses") {
    CommandLine line = small_run("crowd");
    line.settings.count = 1;
    Application application(line);
    Camera& camera = application.runner().scene().camera;
    camera.pitch = 1.5F;
    camera.distance = 70;
    const Picture picture = picture_of(application);
    // On the avenue, 4 m from the east wall and from the west one. The sun is in the west.
    const glm::vec3 sunlit = colour_near(picture, pixel_of(application, {16, 0, 1.5F}), 1);
    const glm::vec3 shaded = colour_near(picture, pixel_of(application, {-16, 0, -1.5F}), 1);
    CHECK(sunlit.x > 0.8F);
    CHECK(shaded.x < 0.8F * sunlit.x);
}

TEST_CASE("a click on the crowd draws it, and a drag from the cart moves that and not the camera") {
    CommandLine line = small_run("crowd");
    line.settings.count = 60;
    Application application(line);
    const auto& crowd = dynamic_cast<Crowd&>(application.runner().scene());
    push_click({240, 100});
    application.draw_frame(fixed_step);
    CHECK(crowd.steering().stir().has_value());
    CHECK_FALSE(crowd.camera.followed());

    const glm::vec2 cart = crowd.steering().agents()[0].position;
    application.runner().scene().camera.target = on_ground(cart);
    const glm::ivec2 point = pixel_of(application, on_ground(cart, 1));
    SDL_Event event{};
    event.button = {SDL_MOUSEBUTTONDOWN, 0, 0, 0,       SDL_BUTTON_LEFT,
                    SDL_PRESSED,         1, 0, point.x, point.y};
    SDL_PushEvent(&event);
    event.motion = {SDL_MOUSEMOTION, 0, 0, 0, SDL_BUTTON_LMASK, point.x + 50, point.y, 50, 0};
    SDL_PushEvent(&event);
    application.draw_frame(fixed_step);
    CHECK_FALSE(crowd.camera.user_controlled());
}

TEST_CASE("a file that is dropped and cannot be read leaves the scene running") {
    Application application(small_run("arm"));
    SDL_Event event{};
    event.drop.type = SDL_DROPFILE;
    event.drop.file = SDL_strdup("no-such-model.glb");
    SDL_PushEvent(&event);
    application.draw_frame(fixed_step);
    CHECK(&application.runner().entry() == &find_scene("arm"));
    CHECK(mentions(application.runner().error, "no-such-model.glb"));
}

TEST_CASE("with no display the demo says so, prints its timings and saves a picture") {
    if (!orrery::test::can_hide_display) {
        WARN("skipped: this system always has a display");
        return;
    }
    const ScratchFolder folder;
    const Outcome outcome = run_with({"--scene", "solar", "--size", "96x64", "--no-ui"});
    CHECK(outcome.status == 0);
    for (const char* words : {"off screen", "6 nodes", "120 frames", "update", "too small to gain",
                              "orrery-solar.png"}) {
        CHECK(mentions(outcome.out, words));
    }
    glm::ivec2 size(0);
    CHECK(stbi_info("orrery-solar.png", &size.x, &size.y, nullptr) == 1);
    CHECK(size == glm::ivec2(96, 64));
}

TEST_CASE("--frames prints the comparison, with the threads of each contender") {
    const Outcome outcome =
        run_with({"--count=1500", "--threads=1", "--size=64x64", "--frames=1", "--no-ui"});
    // A test may run on a busy machine.
    for (const char* words :
         {"nodes posed in a millisecond", "1,500 bodies, with 3,001 nodes posed",
          "Orrery, 1 thread", "plain loop, 1 thread", "times as fast"}) {
        CHECK(mentions(outcome.out, words) != mentions(outcome.out, "too busy"));
    }
    CHECK_FALSE(mentions(outcome.out, "to gain"));
}

TEST_CASE("a picture that cannot be written is an error") {
    const ScratchFolder folder;
    std::filesystem::create_directory("taken.png");
    const Outcome outcome =
        run_with({"--scene=arm", "--size=64x64", "--frames=1", "--screenshot=taken.png"});
    CHECK(outcome.status == 1);
    CHECK(mentions(outcome.errors, "cannot write 'taken.png'"));
}

TEST_CASE("a missing file is an error, but no fault of the command line") {
    const Outcome outcome = run_with({"no-such-model.glb"});
    CHECK(outcome.status == 1);
    CHECK(mentions(outcome.errors, "no file 'no-such-model.glb'"));
}

TEST_CASE("--help lists the flags and the scenes") {
    const Outcome outcome = run_with({"--help"});
    CHECK(outcome.status == 0);
    for (const char* word : {"--scene", "--count", "--threads", "--seed", "--size", "--no-ui",
                             "--frames", "--screenshot", "FILE", "galaxy", "tank"}) {
        CHECK(mentions(outcome.out, word));
    }
}

TEST_CASE("--version gives the library's") {
    const Outcome outcome = run_with({"--version"});
    CHECK(outcome.status == 0);
    CHECK(outcome.out.starts_with("orrery-demo " + std::to_string(ORRERY_VERSION_MAJOR) + '.'));
}

TEST_CASE("the flags reach the settings") {
    const std::array arguments{"orrery-demo", "--count=0100", "--threads=3", "--seed=4294967295"};
    const Settings settings = parse_command_line(arguments).settings;
    CHECK(parse_command_line(std::array{"orrery-demo", "--start-time=2.5"}).start_time == 2.5);
    CHECK(settings.count == 100);
    CHECK(settings.threads == 3);
    CHECK(settings.seed == 4'294'967'295);
}

TEST_CASE("a bad command line is refused with a message that names the fault") {
    struct Case {
        std::vector<const char*> arguments;
        const char* message;
    };
    const std::vector<Case> cases{
        {{"--bogus"}, "--bogus"},
        {{"--scene", "moon"}, "no scene named 'moon': choose from galaxy, solar"},
        {{"--count"}, "--count"},
        {{"--count", "0"}, "--count takes a whole number from 1"},
        {{"--count", "-5"}, "from 1 to 4000000 in the galaxy scene, not '-5'"},
        {{"--count", "-5", "--scene", "crowd"}, "from 1 to 100000 in the crowd scene, not '-5'"},
        {{"--count", "-5", "--scene", "arm"}, "the arm scene takes no --count"},
        {{"--count", "1e6"}, "not '1e6'"},
        {{"--count", "99999999999999999999999"}, "--count takes"},
        {{"--count", "5000000"}, "from 1 to 4000000 in the galaxy scene, not '5000000'"},
        {{"--scene", "arm", "--count", "5"}, "the arm scene takes no --count"},
        {{"--clips", "dances.glb"}, "--clips needs a model's FILE to play them on"},
        {{"--threads", "two"}, "--threads takes"},
        {{"--seed", "4294967296"}, "--seed takes"},
        {{"--frames", "0"}, "--frames takes"},
        {{"--size", "1280"}, "such as 1280x720"},
        {{"--size", "0x0"}, "such as 1280x720"},
        {{"--size", "640x480x3"}, "such as 1280x720"},
        {{"--screenshot", "picture.jpg"}, "ends in .png"},
        {{"--screenshot", "no/such/folder/picture.png"}, "does not exist"},
        {{"--start-time", "1s"}, "--start-time takes seconds"},
        {{"--start-time=-1"}, "--start-time takes seconds"},
        {{"--piece", "wave"}, "the galaxy scene has no set piece named 'wave'"},
        {{"--scene=crowd", "--piece=riot"}, "choose from market, streams"}};
    for (const Case& bad : cases) {
        const Outcome outcome = run_with(bad.arguments);
        INFO(outcome.errors);
        CHECK(outcome.status == 2);
        CHECK(mentions(outcome.errors, bad.message));
        CHECK(outcome.out.empty());
    }
}

}  // namespace
}  // namespace demo
