#ifndef GG_API_HELPER_H
#define GG_API_HELPER_H

#include "gossipgrid/types.h"

/* The descriptor on which the helper finds its socket. */
enum { GG_HELPER_SOCKET = 3 };

/* Serves requests until the socket is closed. The library exports it for its helper only. */
GG_API int gg_helper_main(void);

#endif
