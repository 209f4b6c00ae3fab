/* Reading a SimGrid deployment, which says on which host each agent runs. */
#ifndef GG_NETWORK_DEPLOYMENT_FILE_H
#define GG_NETWORK_DEPLOYMENT_FILE_H

#include "network/network.h"

/* Reads `platform->deployment_path` into the placements, which must cover every agent. */
bool gg_deployment_file_read(gg_setup *setup, int agents, bool has_server, gg_platform *platform);

#endif
