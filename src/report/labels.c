#include "report/labels.h"

#include <math.h>

#include "report/text.h"

enum { RINGS = 4, DIRECTIONS = 12, LONGEST_NAME = 20 };

typedef struct {
    gg_point centre, half;
} box;

static bool is_free(box candidate, const box *taken, int count, gg_point half_frame) {
    if (fabs(candidate.centre.x) + candidate.half.x > half_frame.x ||
        fabs(candidate.centre.y) + candidate.half.y > half_frame.y)
        return false;
    for (const box *other = taken; other < taken + count; other++)
        if (fabs(candidate.centre.x - other->centre.x) < candidate.half.x + other->half.x &&
            fabs(candidate.centre.y - other->centre.y) < candidate.half.y + other->half.y)
            return false;
    return true;
}

/* The angle that points away from a node's edges, where its name is least likely to be crossed. */
static double open_angle(const gg_drawing *drawing, int node) {
    gg_point away = {1e-3, 2e-3};
    for (int e = 0; e < drawing->edges; e++)
        if (drawing->from[e] == node || drawing->to[e] == node) {
            gg_point here = drawing->points[node], there = drawing->points[drawing->from[e] + drawing->to[e] - node];
            double length = fmax(hypot(here.x - there.x, here.y - there.y), 1e-9);
            away = (gg_point){away.x + (here.x - there.x) / length, away.y + (here.y - there.y) / length};
        }
    return hypot(away.x, away.y) < 0.3 ? G_PI / 4 : atan2(away.y, away.x);
}

/* Tries the directions on one ring around the node, starting from the most open one. */
static bool place(const gg_drawing *drawing, int node, int ring, gg_label_space space, box *label, const box *taken,
                  int count, gg_point *near) {
    const double first_angle = open_angle(drawing, node),
                 reach = space.node_radius + (0.25 + 1.1 * ring) * space.font_size;
    for (int step = 0; step < DIRECTIONS; step++) {
        const int turn = step % 2 ? (step + 1) / 2 : -step / 2;
        const double angle = first_angle + 2 * G_PI * turn / DIRECTIONS;
        /* The direction is stretched to the edge of a square, so that the label's box just clears the node's. */
        const double stretch = 1 / fmax(fabs(cos(angle)), fabs(sin(angle)));
        const gg_point way = {stretch * cos(angle), stretch * sin(angle)}, at = drawing->points[node];
        *near = (gg_point){at.x + reach * way.x, at.y + reach * way.y};
        label->centre = (gg_point){near->x + way.x * label->half.x, near->y + way.y * label->half.y};
        if (is_free(*label, taken, count, space.half_frame))
            return true;
    }
    return false;
}

gg_label *gg_labels_place(gg_arena *arena, const gg_drawing *drawing, const char *const *names, gg_label_space space) {
    gg_label *labels = GG_ARENA_NEW(arena, gg_label, drawing->nodes);
    g_autofree box *taken = g_new(box, 2 * (size_t)drawing->nodes);
    int count = 0;
    for (int node = 0; node < drawing->nodes; node++) {
        taken[count++] = (box){drawing->points[node], {space.node_radius, space.node_radius}};
        labels[node] = (gg_label){{NAN, NAN}, {NAN, NAN}};
    }
    /* Every node tries for a place beside itself before any takes one further out. */
    for (int ring = 0; ring < RINGS; ring++)
        for (int node = 0; node < drawing->nodes; node++) {
            box label = {
                .half = {(gg_text_width_em(names[node]) / 2 + 0.15) * space.font_size, 0.62 * space.font_size}};
            gg_point near;
            if (!*names[node] || !isnan(labels[node].centre.x) ||
                !place(drawing, node, ring, space, &label, taken, count, &near))
                continue;
            taken[count++] = label;
            labels[node] = (gg_label){label.centre, ring ? near : (gg_point){NAN, NAN}};
        }
    return labels;
}

const char **gg_labels_shortened(gg_arena *arena, const gg_drawing *drawing) {
    const char **names = GG_ARENA_NEW(arena, const char *, drawing->nodes);
    for (int node = 0; node < drawing->nodes; node++)
        names[node] = gg_shortened_among(arena, drawing->labels[node], drawing->labels, drawing->nodes, LONGEST_NAME);
    return names;
}
