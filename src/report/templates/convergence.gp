width = 480
legend = |names| > 1 ? 8 + 17 * key_rows : 0
height = 300.0 + legend
set bmargin at screen (legend + 50) / height
if (legend) { set key at screen 0.5, legend / height center top vertical maxrows key_rows } else { unset key }

set xlabel x_label noenhanced
if (x_log) { set logscale x; set autoscale xfix } else { set xrange [0:*] }
set ylabel 'Error'
set logscale y
set format y '10^{%T}'
set yrange [10.0**(lowest_decade - 0.25):10.0**highest_decade]
set ytics 10**ceil((highest_decade - lowest_decade) / 9.0)
unset mytics
top = 10.0**(highest_decade + 1)
error(name) = most(finite(name, top), 10.0**(lowest_decade - 1))
# Draw
plot for [i = 1:(bands ? |names| : 0)] data using (of('series', i, 'x') / x_unit):(error('low')):(error('high')) \
         with filledcurves fc rgb colours[i] fs transparent solid 0.18 noborder notitle, \
     for [i = 1:|names|] data using (of('series', i, 'x') / x_unit):(error('median')) with lines ls i title names[i], \
     target with lines dt 3 lc rgb '#444444' notitle
