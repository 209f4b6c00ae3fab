panels = |rounds|
columns = panels == 4 ? 2 : least(panels, 3)
rows = (panels + columns - 1) / columns
width = panels > 1 ? 760 : 520
height = 210 * rows + 70
set yrange [coldest:hottest]
set autoscale xfix
# Draw
set multiplot layout rows, columns margins 58.0 / width, 1 - 16.0 / width, 88.0 / height, 1 - 28.0 / height \
    spacing 40.0 / width, 58.0 / height
do for [p = 1:panels] {
    set title (rounds[p] == 0 ? 'Before training' : sprintf('After %g round%s', rounds[p], rounds[p] == 1 ? '' : 's')) offset 0, -0.6
    set xlabel (p > panels - columns ? 'Time (h)' : '')
    set ylabel ((p - 1) % columns == 0 ? 'Temperature (°C)' : '')
    if (p == panels) { set key at screen 0.5, 36.0 / height center top horizontal maxrows (rooms > 4 ? 2 : 1) width 0 } else { unset key }
    plot for [r = 1:rooms] data using (of('panel', p, 'time_h')):(column('room_'.(r - 1))) \
             with lines ls r lw 1.1 dt 1 title 'room '.(r - 1), \
         data using (of('panel', p, 'time_h')):'outdoor_c' with lines lw 1.4 dt 2 lc rgb '#666666' title 'outdoor', \
         target with lines dt 3 lc rgb '#444444' title 'target'
}
unset multiplot
