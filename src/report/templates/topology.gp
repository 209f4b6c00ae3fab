panels = |names|
side = sides[narrow ? 2 : 1]
columns = least(panels == 5 || panels == 6 ? 3 : panels, int((narrow ? 340 : 760) / side))
rows = (panels + columns - 1) / columns
heading = panels > 1 ? 40.0 : 26.0
width = 1.0 * side * columns
height = (side * half_height / half_width + heading) * rows
unset key
unset grid
unset border
set xrange [-half_width:half_width]
set yrange [-half_height:half_height]
# Panel p has the data's rows from starts[p] up to starts[p + 1]: first its edges, and from node_starts[p] its nodes.
along(axis) = column('to_'.axis) - column(axis)
# The names were placed for this size and font, so that none covers another.
prefix = narrow ? 'narrow_' : ''
place(name, instead) = strcol(prefix.name) eq '' ? instead : column(prefix.name)
leader(axis) = place('leader_'.axis, column(axis)) - column(axis)
# Draw
unset tics
set multiplot layout rows, columns margins 0, 1, 0, 1 - heading / height spacing 0, heading / height
do for [p = 1:panels] {
    set label 1 (panels > 1 ? names[p] : '') at graph 0.5, 1 center offset 0, 1.7 font ',10' noenhanced
    set label 2 sizes[p] at graph 0.5, 1 center offset 0, 0.6 font ',10'
    radius = (narrow ? narrow_radii[p] : radii[p]) * 2.0 * half_width / side
    # An arrow stops short of its node.
    reach(p) = directed[p] ? 1 - least(0.4, 1.3 * radius / sqrt(along('x')**2 + along('y')**2 + 1e-9)) : 1
    if (directed[p]) { set style arrow 1 head filled size 14.0 / side, 18 fixed } else { set style arrow 1 nohead }
    set style arrow 1 lw 0.7 lc rgb '#a9b3ba'
    first_node = node_starts[p]
    last_node = starts[p + 1] - 1
    plot for [k = 1:(first_node > starts[p])] data every ::starts[p]::last(starts[p], first_node) \
             using 'x':'y':(reach(p) * along('x')):(reach(p) * along('y')) with vectors arrowstyle 1, \
         data every ::first_node::last_node using 'x':'y':(leader('x')):(leader('y')) \
             with vectors nohead lw 0.5 lc rgb colours[2], \
         data every ::first_node::last_node using 'x':'y':(radius) with circles fc rgb colours[1] fs solid noborder, \
         data every ::first_node::last_node using (place('name_x', 0)):(place('name_y', 0)) \
             :(strcol(prefix.'name_x') eq '' ? '' : labels[int(column('name'))]) with labels noenhanced font ',9'
}
unset multiplot
