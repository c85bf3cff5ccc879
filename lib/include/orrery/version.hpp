// The release that these headers belong to. The build reads its version from here.
#pragma once

#define ORRERY_VERSION_MAJOR 1
#define ORRERY_VERSION_MINOR 2
#define ORRERY_VERSION_PATCH 0
