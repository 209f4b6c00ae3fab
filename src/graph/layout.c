#include "graph/layout.h"

#include <glib.h>
#include <igraph.h>
#include <math.h>

static void place_on_circle(int nodes, gg_point *points) {
    for (int i = 0; i < nodes; i++)
        points[i] = (gg_point){sin(2 * G_PI * i / nodes), cos(2 * G_PI * i / nodes)};
}

/* An equirectangular map. A node without coordinates stands among its neighbours. */
static bool place_on_map(const gg_layout_graph *graph, gg_point *points) {
    if (!graph->latitude || !graph->longitude)
        return false;
    g_autofree bool *placed = g_new0(bool, graph->nodes);
    gg_point mean = {0}, first = {0};
    int known = 0;
    bool apart = false;
    for (int i = 0; i < graph->nodes; i++) {
        points[i] = (gg_point){graph->longitude[i], graph->latitude[i]};
        if (!(placed[i] = isfinite(points[i].x + points[i].y)))
            continue;
        first = known++ ? first : points[i];
        apart |= points[i].x != first.x || points[i].y != first.y;
        mean = (gg_point){mean.x + (points[i].x - mean.x) / known, mean.y + (points[i].y - mean.y) / known};
    }
    if (!apart || 2 * known <= graph->nodes)
        return false;
    for (int i = 0; i < graph->nodes; i++)
        points[i] = placed[i] ? points[i] : mean;
    for (int sweep = 0; sweep < 4; sweep++)
        for (int i = 0; i < graph->nodes; i++) {
            gg_point sum = {0.2 * mean.x, 0.2 * mean.y}; /* keeps a leaf off its one neighbour */
            double weight = 0.2;
            for (int e = 0; e < graph->edges && !placed[i]; e++)
                if (graph->from[e] == i || graph->to[e] == i) {
                    gg_point other = points[graph->from[e] + graph->to[e] - i];
                    sum = (gg_point){sum.x + other.x, sum.y + other.y};
                    weight++;
                }
            if (!placed[i])
                points[i] = (gg_point){sum.x / weight, sum.y / weight};
        }
    for (int i = 0; i < graph->nodes; i++)
        points[i].x *= fmax(cos(mean.y * G_PI / 180), 0.2);
    return true;
}

/* Turns the drawing so that its edges run as nearly along the axes as they can, which sets a grid upright. */
static void straighten(const gg_layout_graph *graph, gg_point *points) {
    gg_point sum = {0};
    for (int e = 0; e < graph->edges; e++) {
        gg_point a = points[graph->from[e]], b = points[graph->to[e]];
        double angle = 4 * atan2(b.y - a.y, b.x - a.x);
        sum = (gg_point){sum.x + cos(angle), sum.y + sin(angle)};
    }
    double turn = -atan2(sum.y, sum.x) / 4, c = cos(turn), s = sin(turn);
    for (int i = 0; i < graph->nodes; i++)
        points[i] = (gg_point){c * points[i].x - s * points[i].y, s * points[i].x + c * points[i].y};
}

/* Multidimensional scaling untangles the graph, and Kamada and Kawai's springs then even it out. */
static bool place_by_hops(const gg_layout_graph *graph, gg_point *points) {
    igraph_error_handler_t *handler = igraph_set_error_handler(igraph_error_handler_ignore);
    g_autofree igraph_integer_t *ends = g_new(igraph_integer_t, 2 * (size_t)graph->edges);
    for (int e = 0; e < graph->edges; e++) {
        ends[2 * e] = graph->from[e];
        ends[2 * e + 1] = graph->to[e];
    }
    igraph_vector_int_t list;
    igraph_vector_int_view(&list, ends, 2 * (igraph_integer_t)graph->edges);
    igraph_t shape;
    igraph_matrix_t xy;
    igraph_bool_t connected = false;
    bool done = false;
    if (igraph_create(&shape, &list, graph->nodes, IGRAPH_UNDIRECTED) == IGRAPH_SUCCESS) {
        if (igraph_is_connected(&shape, &connected, IGRAPH_WEAK) == IGRAPH_SUCCESS && connected &&
            igraph_matrix_init(&xy, 0, 0) == IGRAPH_SUCCESS) {
            done = igraph_layout_mds(&shape, &xy, NULL, 2) == IGRAPH_SUCCESS;
            /* Scaling can put nodes on one spot, from which springs cannot part them. */
            for (int i = 0; i < graph->nodes && done; i++) {
                MATRIX(xy, i, 0) += 0.1 * points[i].x;
                MATRIX(xy, i, 1) += 0.1 * points[i].y;
            }
            done = done && igraph_layout_kamada_kawai(&shape, &xy, true, 50 * (igraph_integer_t)graph->nodes, 0,
                                                      graph->nodes, NULL, NULL, NULL, NULL, NULL) == IGRAPH_SUCCESS;
            for (int i = 0; i < graph->nodes && done; i++)
                done = isfinite(MATRIX(xy, i, 0) + MATRIX(xy, i, 1));
            for (int i = 0; i < graph->nodes && done; i++)
                points[i] = (gg_point){MATRIX(xy, i, 0), MATRIX(xy, i, 1)};
            igraph_matrix_destroy(&xy);
        }
        igraph_destroy(&shape);
    }
    igraph_set_error_handler(handler);
    return done;
}

/* Dense, or a ring or a chain in the order of its numbers. */
static bool suits_circle(const gg_layout_graph *graph) {
    bool ring = true;
    for (int e = 0; e < graph->edges; e++) {
        int gap = ABS(graph->from[e] - graph->to[e]);
        ring &= gap == 1 || gap == graph->nodes - 1;
    }
    return ring || graph->edges > 0.3 * graph->nodes * graph->nodes;
}

static void fit(int nodes, gg_point *points) {
    gg_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < nodes; i++) {
        low = (gg_point){fmin(low.x, points[i].x), fmin(low.y, points[i].y)};
        high = (gg_point){fmax(high.x, points[i].x), fmax(high.y, points[i].y)};
    }
    double size = fmax(fmax(high.x - low.x, high.y - low.y), 1e-12);
    for (int i = 0; i < nodes; i++)
        points[i] = (gg_point){(2 * points[i].x - low.x - high.x) / size, (2 * points[i].y - low.y - high.y) / size};
}

void gg_layout(const gg_layout_graph *graph, gg_point *points) {
    if (!place_on_map(graph, points)) {
        place_on_circle(graph->nodes, points);
        if (!suits_circle(graph) && place_by_hops(graph, points))
            straighten(graph, points);
    }
    fit(graph->nodes, points);
}
