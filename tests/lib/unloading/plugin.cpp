// A plugin that does enough work for oneTBB's threads, and then destroys all that it has made.
#include <orrery/orrery.h>

#include <vector>

#if defined(_WIN32)
#define PLUGIN_API extern "C" __declspec(dllexport)
#else
#define PLUGIN_API extern "C"
#endif

/// How often it has been called since it was loaded; or 0 if Orrery has failed.
PLUGIN_API int run_plugin() {
    static int calls = 0;
    const std::vector<uint32_t> parents(200'000, ORRERY_NO_INDEX);
    std::vector<OrreryNode> nodes(parents.size());
    const OrreryTransform local{{1, 2, 3}, {0, 0, 0, 1}, {1, 1, 1}};
    OrreryHierarchy* scene = nullptr;
    OrreryStatistics work{};
    work.struct_size = sizeof work;
    orrery_hierarchy_create(nullptr, &scene);
    orrery_hierarchy_create_many(scene, ORRERY_NULL_NODE, parents.data(), parents.size(), &local,
                                 ORRERY_REPEATED, nodes.data(), nullptr);
    orrery_hierarchy_update(scene, &work);
    orrery_hierarchy_destroy(scene);
    return work.nodes_updated == nodes.size() ? ++calls : 0;
}
