/* A short round trip through all nodes. */
#ifndef GG_GRAPH_TOUR_H
#define GG_GRAPH_TOUR_H

/* Fills `order` with the nodes. `length` is a symmetric matrix, and equal matrices give equal tours. */
void gg_tour_find(int nodes, const double *length, int *order);

#endif
