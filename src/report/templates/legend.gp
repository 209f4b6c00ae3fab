width = narrow ? 340.0 : 480.0
# The legend stands below the plot. With two swept keys, the second key's entries start on a new row.
entry_width = 48 + 11 * names_em
key_columns = most(int((width - 16) / entry_width), 1)
first_rows = (key_first_group + key_columns - 1) / key_columns
slot(i) = i <= key_first_group ? i - 1 : first_rows * key_columns + i - key_first_group - 1
entries = |colour_of| > 1 ? |names| : 0
legend = entries ? 8 + 17 * (slot(entries) / key_columns + 1) : 0
height = (narrow ? 250.0 : 300.0) + legend
key_left = most((width - entry_width * least(key_columns, most(key_first_group, entries - key_first_group))) / 2, 4)
two_keys = key_first_group < |names|
point_of(i) = points[two_keys ? dash_of[i] : colour_of[i]]
do for [i = 1:entries] {
    key_x = (key_left + slot(i) % key_columns * entry_width) / width
    key_y = (legend - 10 - 17 * (slot(i) / key_columns)) / height
    # The greys differ imperceptibly, since gnuplot's SVG changes an arrow's dashes only along with its colour.
    key_colour = key_colours[i] ? colours[key_colours[i]] : sprintf('#44444%d', key_dashes[i])
    set arrow from screen key_x, key_y to screen key_x + 32 / width, key_y \
        nohead lw 1.8 dt key_dashes[i] lc rgb key_colour
    set label names[i] at screen key_x + 38 / width, key_y noenhanced
    if (with_points && (!two_keys || !key_colours[i])) {
        set label '' at screen key_x + 16 / width, key_y \
            point pt points[two_keys ? key_dashes[i] : i] ps 0.6 lc rgb key_colour
    }
}
unset key
set bmargin at screen (legend + 50) / height
set rmargin at screen 1 - 18 / width

