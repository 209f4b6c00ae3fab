panels = |names|
side = sides[narrow ? 2 : 1]
columns = least(panels == 5 || panels == 6 ? 3 : panels, int((narrow ? 340 : 760) / side))
rows = (panels + columns - 1) / columns
heading = panels > 1 ? 40.0 : 26.0
width = 1.0 * side * columns
# The scale of the loads, where there are any, stands below the panels.
loaded = most_load > 0
footer = loaded ? 56.0 : 0
height = (side * half_height / half_width + heading) * rows + footer
unset key
unset grid
unset border
set xrange [-half_width:half_width]
set yrange [-half_height:half_height]
# Panel p has the data's rows from starts[p] up to starts[p + 1]: its loaded links, from edge_starts[p] its edges,
# and from node_starts[p] its nodes.
along(axis) = column('to_'.axis) - column(axis)
# The names were placed for this size and font, so that none covers another.
prefix = narrow ? 'narrow_' : ''
place(name, instead) = strcol(prefix.name) eq '' ? instead : column(prefix.name)
leader(axis) = place('leader_'.axis, column(axis)) - column(axis)
set palette defined (0 '#FDE9B8', 1 '#F5A742', 2 '#D9480F', 3 '#7F1D0B')
set cbrange [0:(loaded ? most_load / load_unit : 1)]
set cbtics round_step(loaded ? most_load / load_unit : 1, 4) offset 0, 0.4
# Draw
unset xtics
unset ytics
set multiplot layout rows, columns margins 0, 1, footer / height, 1 - heading / height spacing 0, heading / height
do for [p = 1:panels] {
    set label 1 (panels > 1 ? names[p] : '') at graph 0.5, 1 center offset 0, 1.7 font ',10' noenhanced
    set label 2 sizes[p] at graph 0.5, 1 center offset 0, 0.6 font ',10'
    unset colorbox
    unset label 3
    if (loaded && p == panels) {
        set colorbox horizontal user origin screen 0.5 - 130 / width, 40 / height size screen 260 / width, 9 / height
        set label 3 load_label at screen 0.5, 10 / height center font ',10'
    }
    radius = (narrow ? narrow_radii[p] : radii[p]) * 2.0 * half_width / side
    # An arrow stops short of its node.
    reach(p) = directed[p] ? 1 - least(0.4, 1.3 * radius / sqrt(along('x')**2 + along('y')**2 + 1e-9)) : 1
    if (directed[p]) { set style arrow 1 head filled size 14.0 / side, 18 fixed } else { set style arrow 1 nohead }
    set style arrow 1 lw (loaded ? 0.9 : 0.7) lc rgb (loaded ? colours[1] : '#a9b3ba')
    first_node = node_starts[p]
    last_node = starts[p + 1] - 1
    first_edge = edge_starts[p]
    plot for [k = 1:(first_edge > starts[p])] data every ::starts[p]::last(starts[p], first_edge) \
             using 'x':'y':(along('x')):(along('y')) with vectors nohead lw 2 lc rgb '#d8dcdf', \
         for [k = 1:(first_edge > starts[p])] data every ::starts[p]::last(starts[p], first_edge) \
             using (column('load') > 0 ? column('x') : NaN):'y':(along('x')):(along('y')) \
             :(column('load') / load_unit) with vectors nohead lw 4 lc palette, \
         for [k = 1:(first_node > first_edge)] data every ::first_edge::last(first_edge, first_node) \
             using 'x':'y':(reach(p) * along('x')):(reach(p) * along('y')) with vectors arrowstyle 1, \
         data every ::first_node::last_node using 'x':'y':(leader('x')):(leader('y')) \
             with vectors nohead lw 0.5 lc rgb (loaded ? 'black' : colours[2]), \
         for [k = 1:loaded] data every ::first_node::last_node \
             using 'x':'y':(column('load') > 0 ? 2.4 * radius : 0):(column('load') > 0 ? column('load') / load_unit : 0) \
             with circles fc palette fs solid noborder, \
         data every ::first_node::last_node using 'x':'y':(radius):(strcol('agent') eq '' ? 0x999999 : 0x0072B2) \
             with circles fc rgb variable fs solid noborder, \
         data every ::first_node::last_node using (place('name_x', 0)):(place('name_y', 0)) \
             :(strcol(prefix.'name_x') eq '' ? '' : labels[int(column('name'))]) with labels noenhanced font ',9'
}
unset multiplot
