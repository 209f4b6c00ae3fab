// A Dijkstra zone searches its whole graph for every route, and then forgets the result. This turns on the cache that
// SimGrid has for DijkstraCache zones, which gives the same routes, and keeps its size within bounds.
#include <simgrid/kernel/routing/DijkstraZone.hpp>

#include <cstring>
#include <typeinfo>

#include "simgrid/native.hpp"

using simgrid::kernel::routing::DijkstraZone;

namespace {

// SimGrid has no call for either member. An explicit instantiation may name a private one, and so can hand it out.
using Cache = std::map<unsigned long, std::vector<unsigned long>>;
bool &is_cached(DijkstraZone &zone);
Cache &cache_of(DijkstraZone &zone);

template <bool DijkstraZone::*flag, Cache DijkstraZone::*cache> struct Access {
    friend bool &is_cached(DijkstraZone &zone) {
        return zone.*flag;
    }
    friend Cache &cache_of(DijkstraZone &zone) {
        return zone.*cache;
    }
};
template struct Access<&DijkstraZone::cached_, &DijkstraZone::route_cache_>;

constexpr size_t MOST_CACHED_BYTES = 256 << 20;

std::vector<DijkstraZone *> zones;

void find_zones(simgrid::kernel::routing::NetZoneImpl *zone) {
    // The class is hidden in SimGrid's library, so dynamic_cast cannot be linked.
    if (std::strstr(typeid(*zone).name(), "DijkstraZone")) {
        zones.push_back(static_cast<DijkstraZone *>(zone));
        is_cached(*zones.back()) = true;
    }
    for (auto *child : zone->get_children())
        find_zones(child);
}

} // namespace

void cache_dijkstra_routes() {
    find_zones(s4u::Engine::get_instance()->get_netzone_root()->get_impl());
}

void trim_dijkstra_routes() {
    for (DijkstraZone *zone : zones) {
        Cache &cache = cache_of(*zone);
        if (!cache.empty() && cache.size() * cache.begin()->second.size() * sizeof(unsigned long) > MOST_CACHED_BYTES)
            cache.clear();
    }
}
