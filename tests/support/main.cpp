#include "support/shared.hpp"

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

int main(int argc, char** argv) {
    // Catch2's own status may count the failures, and so could equal the status for a skip.
    if (Catch::Session().run(argc, argv) != 0) {
        return 1;
    }
    return orrery::test::shared_data_was_missing() ? ORRERY_SKIPPED_STATUS : 0;
}
