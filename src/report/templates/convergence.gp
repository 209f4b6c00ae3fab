set xlabel x_label noenhanced
if (x_log) { set logscale x; set autoscale xfix } else { set xrange [0:*] }
if (x_log && x_most / x_unit > 1e4) { set format x '10^{%T}' }
if (!x_log) { set xtics round_step(x_most / x_unit, narrow ? 5 : 8) }
set ylabel y_label noenhanced
set yrange [y_least:y_most]
if (y_log) {
    set logscale y
    set format y '10^{%T}'
    set ytics 10**ceil(log10(y_most / y_least) / 9.3)
    unset mytics
}
above = y_log ? 10 * y_most : 2 * y_most - y_least
below = y_log ? y_least / 10 : 2 * y_least - y_most
y(name) = most(finite(name, above), below)
# Line i has the data's rows from starts[i] up to starts[i + 1]. Its ending is 1 if it diverges at the row marks[i],
# and 2 if a limit cut it off there.
has_rows(i) = starts[i + 1] > starts[i]
# Draw
plot for [i = 1:(bands ? |colour_of| : 0)] for [k = 1:has_rows(i)] data \
         every ::starts[i]::last(starts[i], starts[i + 1]) \
         using (column('x') / x_unit):(y('low')):(y('high')) \
         with filledcurves fc rgb colours[colour_of[i]] fs transparent solid 0.16 noborder, \
     for [i = 1:|colour_of|] for [k = 1:has_rows(i)] data every ::starts[i]::last(starts[i], starts[i + 1]) \
         using (column('x') / x_unit):(y('median')) with lines ls colour_of[i] dt dash_of[i], \
     for [i = 1:|colour_of|] for [k = 1:(endings[i] > 0)] data every ::marks[i]::marks[i] \
         using (column('x') / x_unit):(endings[i] == 1 ? y_most : y('median')) \
         with points pt (endings[i] == 1 ? 2 : 6) ps 1 lw 1.8 lc rgb colours[colour_of[i]], \
     for [k = 1:(|colour_of| == 1 && endings[1] == 1)] data every ::marks[1]::marks[1] \
         using (column('x') / x_unit):(y_most):('diverged') with labels right offset -1, -0.6, \
     target with lines dt 3 lc rgb '#444444'
