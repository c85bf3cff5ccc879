// Takes the place of draco.cpp in a build without that library.
#include "gltf/draco.hpp"

#include <orrery/gltf/load.hpp>

namespace orrery::gltf {

bool has_draco() noexcept { return false; }

DracoMesh decode_draco(const Json& /*extension*/, Bytes /*compressed*/, Budget& /*budget*/) {
    throw Unusable("Draco compression needs a build with ORRERY_USE_DRACO");
}

}  // namespace orrery::gltf
