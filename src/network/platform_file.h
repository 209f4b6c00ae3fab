/* Reading a SimGrid platform for what SimGrid would accept in silence, abort on, or not tell. */
#ifndef GG_NETWORK_PLATFORM_FILE_H
#define GG_NETWORK_PLATFORM_FILE_H

#include "network/network.h"

/* Reads `platform->path` and its profiles, and fills in what they say. */
bool gg_platform_file_read(gg_binding *binding, gg_platform *platform);

/* Whether an attribute of this name gives the path of a profile. */
bool gg_platform_names_profile(const char *attribute);

#endif
