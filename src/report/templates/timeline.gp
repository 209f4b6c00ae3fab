panels = |names|
columns = least(panels, 2)
lines = (panels + columns - 1) / columns
width = panels > 1 ? 760 : 620
height = lines * (85 + most(70, 8 * rows[1])) + 30
unset grid
set key samplen 1.2
set xlabel x_label
set ylabel 'Agent'
set ytics scale 0 font ',8'
set style fill solid noborder

waiting = 0xDCE9F2
computing = 0x0072B2
down = 0xE69F00
blend(share, place) = place * int((1 - share) * (waiting / place % 256) + share * (computing / place % 256))
colour(share) = column('kind') == 1 ? down : blend(share, 0x10000) + blend(share, 0x100) + blend(share, 1)
from(p, low, high) = column('panel') == p && column('kind') >= low && column('kind') <= high ? column('from_s') / x_unit : NaN
# The legend stands in one row below all panels.
entry(name, shown) = shown && p == panels ? name : ''
legend(points) = (width / 2.0 - 100 - 68 * with_crashes - 82 * with_link_faults + points) / width
line = 12.0 / height
# Draw
set multiplot layout lines, columns margins 52.0 / width, 1 - 20.0 / width, 72.0 / height, 1 - 28.0 / height \
    spacing 62.0 / width, 80.0 / height
do for [p = 1:panels] {
    set title (panels > 1 ? names[p] : '') offset 0, -0.6
    set xrange [0:most(ends[p], 1e-12) / x_unit]
    set yrange [rows[p] + 0.6:0.39]
    set ytics (word(agents[p], 1) 1)
    set for [r = 1:rows[p]:(rows[p] > 16 ? 2 : 1)] ytics add (word(agents[p], r) r)
    plot data using (from(p, 0, 1)):'row':(from(p, 0, 1)):(column('until_s') / x_unit) \
             :(column('row') - 0.42):(column('row') + 0.42):(colour(column('computing'))) \
             with boxxyerror fc rgb variable notitle, \
         keyentry with boxes fc rgb computing title entry('computing', 1) at legend(0), line, \
         keyentry with boxes fc rgb waiting title entry('waiting', 1) at legend(95), line, \
         keyentry with boxes fc rgb down title entry('down', 1) at legend(172), line, \
         data using (from(p, 2, 2)):'row' with points pt 2 ps 0.7 lw 1.6 lc 'black' \
             title entry('crash', with_crashes) at legend(238), line, \
         data using (from(p, 3, 3)):'row' with points pt 7 ps 0.5 lc 'black' \
             title entry('restart', with_crashes) at legend(300), line, \
         data using (from(p, 4, 4)):'row' with points pt 11 ps 0.8 lc rgb colours[2] \
             title entry('link down', with_link_faults) at legend(238 + 136 * with_crashes), line, \
         data using (from(p, 5, 5)):'row' with points pt 9 ps 0.8 lc 'black' \
             title entry('link up', with_link_faults) at legend(323 + 136 * with_crashes), line
}
unset multiplot
