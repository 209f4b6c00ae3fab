panels = |rounds|
columns = narrow ? 1 : panels == 4 ? 2 : least(panels, 3)
rows = (panels + columns - 1) / columns
width = narrow ? 340 : panels > 1 ? 760 : 520
key_rows = narrow || panels == 1 ? (rooms + 4) / 3 : (rooms + 7) / 6
legend = 17 * key_rows + 4
height = 210 * rows + 32 + legend
set yrange [coldest:hottest]
set autoscale xfix
# Panel p has the data's rows from starts[p] up to starts[p + 1].
# Draw
set multiplot layout rows, columns margins 58.0 / width, 1 - 16.0 / width, (legend + 50.0) / height, 1 - 28.0 / height \
    spacing 40.0 / width, 58.0 / height
do for [p = 1:panels] {
    set title (rounds[p] == 0 ? 'Before training' \
        : sprintf('After %g round%s', rounds[p], rounds[p] == 1 ? '' : 's')) offset 0, -0.6
    set xlabel (p > panels - columns ? 'Time (h)' : '')
    set ylabel ((p - 1) % columns == 0 ? 'Temperature (°C)' : '')
    unset key
    if (p == panels) { set key at screen 0.5, (legend - 2.0) / height center top vertical maxrows key_rows width 0 }
    plot for [r = 1:rooms] data every ::starts[p]::starts[p + 1] - 1 using 'time_h':(column('room_'.(r - 1))) \
             with lines ls r lw 1.1 dt 1 title 'room '.(r - 1), \
         data every ::starts[p]::starts[p + 1] - 1 using 'time_h':'outdoor_c' \
             with lines lw 1.4 dt 2 lc rgb '#666666' title 'outdoor', \
         target with lines dt 3 lc rgb '#444444' title 'target'
}
unset multiplot
