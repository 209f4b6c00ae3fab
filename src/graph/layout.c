#include "graph/layout.h"

#include <glib.h>
#include <math.h>

#include "graph/library.h"

static void place_on_circle(int nodes, gg_point *points) {
    for (int i = 0; i < nodes; i++)
        points[i] = (gg_point){sin(2 * G_PI * i / nodes), cos(2 * G_PI * i / nodes)};
}

/* An equirectangular map. A node without coordinates stands among its neighbours. */
static bool place_on_map(const gg_layout_graph *graph, gg_point *points) {
    if (!graph->latitude || !graph->longitude)
        return false;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    bool *placed = GG_ARENA_NEW(scratch, bool, graph->nodes);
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

void gg_layout_nodes(const gg_layout_graph *graph, gg_point *points) {
    if (!place_on_map(graph, points)) {
        place_on_circle(graph->nodes, points);
        if (!suits_circle(graph) && gg_library_layout(graph, points))
            straighten(graph, points);
    }
    fit(graph->nodes, points);
}
