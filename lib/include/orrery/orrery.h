/// @file
/// The C API, for C99 and for other languages. The CMake target is `orrery::c`.
#pragma once

#include <orrery/c/base.h>
