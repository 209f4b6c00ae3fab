panels = |names|
columns = narrow ? 1 : least(panels, 2)
lines = (panels + columns - 1) / columns
width = narrow ? 340.0 : panels > 1 ? 760.0 : 620.0
# The legend stands below all panels, with the faults on a row of their own.
legend = with_crashes || with_link_faults ? 40 : 22
height = lines * (85.0 + most(70, 8 * most_rows)) + legend
panel_width = (width - 72 - 62 * (columns - 1)) / columns
unset grid
set key samplen 1.2 font ',10'
set xlabel x_label
set ylabel 'Agent'
set ytics scale 0 font ',9'
set style fill solid noborder

waiting = 0xDCE9F2
computing = 0x0072B2
down = 0xE69F00
blend(share, place) = place * int((1 - share) * (waiting / place % 256) + share * (computing / place % 256))
colour(share) = column('kind') == 1 ? down : blend(share, 0x10000) + blend(share, 0x100) + blend(share, 1)
# A viewer may round a box to whole pixels, so one that could vanish is widened to more than a point.
until(p) = most(column('until_s'), \
    column('from_s') + (column('kind') == 1 ? 2 : 1.2) * ends[p] / panel_width) / x_unit
# Panel p has the data's rows from starts[p] up to starts[p + 1], of which those from marks[p] on are fault events.
has_marks(p, as_ticks) = starts[p + 1] > marks[p] && dense[p] == as_ticks
array symbols[4] = [2, 7, 11, 9]
array symbol_sizes[4] = [0.7, 0.4, 0.8, 0.6]
mark_colour(kind) = kind == 4 ? 0xD55E00 : 0
entry(name, shown) = shown && p == panels ? name : ''
state_x(points) = (width / 2 - 90 + points) / width
array fault_names[4] = ['crash', 'restart', 'link down', 'link up']
array fault_offsets[4] = [0, 62, 132 * with_crashes, 85 + 132 * with_crashes]
fault_x(k) = (width / 2 + 20 - 66 * with_crashes - 80 * with_link_faults + fault_offsets[k]) / width
# Draw
set multiplot layout lines, columns margins 52 / width, 1 - 20 / width, (legend + 50) / height, 1 - 28 / height \
    spacing 62 / width, 80 / height
do for [p = 1:panels] {
    set title (panels > 1 ? names[p] : '') offset 0, -0.6 font ',10'
    set xrange [0:most(ends[p], 1e-12) / x_unit]
    set xtics round_step(most(ends[p], 1e-12) / x_unit, panel_width / 55)
    set yrange [rows[p] + 0.6:0.39]
    set ytics (word(agents[p], 1) 1)
    set for [r = 1:rows[p]:(rows[p] > 6 && most_rows > 6 ? 2 : 1)] ytics add (word(agents[p], r) r)
    plot for [k = 1:(marks[p] > starts[p])] data every ::starts[p]::last(starts[p], marks[p]) \
             using (column('from_s') / x_unit):'row':(column('from_s') / x_unit):(until(p)) \
             :(column('row') - 0.42):(column('row') + 0.42) \
             :(colour(column('computing'))) with boxxyerror fc rgb variable notitle, \
         for [k = 2:(has_marks(p, 0) ? 5 : 1)] data every ::marks[p]::last(marks[p], starts[p + 1]) \
             using (column('kind') == k ? column('from_s') / x_unit : NaN):'row' \
             with points pt symbols[k - 1] ps symbol_sizes[k - 1] lw 1.4 lc rgb mark_colour(k) notitle, \
         for [k = 1:has_marks(p, 1)] data every ::marks[p]::last(marks[p], starts[p + 1]) \
             using (column('from_s') / x_unit):'row':(0):(column('kind') == 2 ? -0.42 : 0.42) \
             :(mark_colour(column('kind'))) \
             with vectors nohead lw 0.8 lc rgb variable notitle, \
         NaN notitle, \
         keyentry with boxes fc rgb computing title entry('computing', 1) at state_x(0), (legend - 10) / height, \
         keyentry with boxes fc rgb waiting title entry('waiting', 1) at state_x(92), (legend - 10) / height, \
         keyentry with boxes fc rgb down title entry('down', 1) at state_x(168), (legend - 10) / height, \
         for [k = 1:(only_ticks ? 0 : 4)] keyentry \
             with points pt symbols[k] ps symbol_sizes[k] lw 1.4 lc rgb mark_colour(k + 1) \
             title entry(fault_names[k], k <= 2 ? with_crashes : with_link_faults) at fault_x(k), 12 / height, \
         for [k = 1:(only_ticks ? 3 : 0):2] keyentry with lines lw 1.5 lc rgb mark_colour(k + 1) \
             title entry(fault_names[k], k <= 2 ? with_crashes : with_link_faults) \
             at fault_x(k) + 30 / width, 12 / height
}
unset multiplot
