// What the files of the SimGrid shim share.
#ifndef GG_SIMGRID_NATIVE_HPP
#define GG_SIMGRID_NATIVE_HPP

#include <simgrid/s4u.hpp>
#include <simgrid/version.h>

#include "simgrid/shim.h"

namespace s4u = simgrid::s4u;

inline s4u::Host *native(const gg_host *host) {
    return reinterpret_cast<s4u::Host *>(const_cast<gg_host *>(host));
}
inline s4u::Link *native(const gg_link *link) {
    return reinterpret_cast<s4u::Link *>(const_cast<gg_link *>(link));
}
inline gg_host *handle(const s4u::Host *host) {
    return reinterpret_cast<gg_host *>(const_cast<s4u::Host *>(host));
}
inline gg_link *handle(s4u::Link *link) {
    return reinterpret_cast<gg_link *>(link);
}

// The first is for a platform that we have loaded. The second goes before each search for a route.
void cache_dijkstra_routes();
void trim_dijkstra_routes();

#endif
