panels = |names|
columns = panels == 4 ? 4 : least(panels, 3)
rows = (panels + columns - 1) / columns
side = panels == 1 ? 440 : 190
width = side * columns
height = (side + 40) * rows
unset key
unset grid
unset border
set size ratio -1
set xrange [-1.12:1.12]
set yrange [-1.12:1.12]
set margins 0, 0, 0, 3
is_node(p) = column('panel') == p && strcol('agent') ne ''
is_edge(p) = column('panel') == p && strcol('agent') eq ''
along(axis) = column('to_'.axis) - column(axis)
# Draw
unset tics
set multiplot layout rows, columns
do for [p = 1:panels] {
    set title (panels > 1 ? names[p]."\n" : '').sizes[p] font ',10' offset 0, -0.6
    dot = least(1.3, side / 55.0 / sqrt(nodes[p]))
    # An arrow stops short of its node.
    reach(p) = directed[p] ? 1 - least(0.4, 14.0 * dot / side / sqrt(along('x')**2 + along('y')**2 + 1e-9)) : 1
    if (directed[p]) { set style arrow 1 head filled size 0.05, 18 fixed } else { set style arrow 1 nohead }
    set style arrow 1 lw 0.7 lc rgb '#9aa5ad'
    plot data using (is_edge(p) ? column('x') : NaN):'y':(reach(p) * along('x')):(reach(p) * along('y')) \
             with vectors arrowstyle 1, \
         data using (is_node(p) ? column('x') : NaN):'y' with points ls 1 ps (with_labels ? dot / 2 : dot), \
         data using (with_labels && panels == 1 && is_node(p) ? column('x') : NaN):'y' \
             :(with_labels && is_node(1) ? labels[int(column('agent')) + 1] : '') with labels noenhanced font ',8' offset 0, 0.6
}
unset multiplot
