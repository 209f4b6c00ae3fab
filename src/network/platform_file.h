/* Reading SimGrid's XML files for what SimGrid would accept in silence, abort on, or not tell. */
#ifndef GG_NETWORK_PLATFORM_FILE_H
#define GG_NETWORK_PLATFORM_FILE_H

#include "network/network.h"

bool gg_platform_file_read(gg_binding *binding, const char *path, gg_platform_facts *facts);

/* Fills in the network's placements, which must cover every agent. */
bool gg_deployment_file_read(gg_binding *binding, const char *path, gg_network *network);

#endif
