/* The parts of platform.xml that the kinds of network share. */
#ifndef GG_NETWORK_EXPORT_H
#define GG_NETWORK_EXPORT_H

#include "network/network.h"
#include "network/xml.h"

/* Starts the file of a network that we generate: its settings, and a zone with all its hosts and links. */
void gg_export_open_zone(const gg_network *network, const char *routing, GString *text);
void gg_export_close_zone(GString *text);

/* The whole file of a network that we generate, with the route of each arc. */
bool gg_export_routes(const gg_network *network, GString *text, gg_output *output, gg_error *error);

/* Writes the user's own platform with our settings added. Its profiles go beside it, under names of ours. */
bool gg_export_platform_copy(const gg_network *network, GString *text, gg_output *output, gg_error *error);

#endif
