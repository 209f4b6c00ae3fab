width = 480
legend = |names| > 1 ? 8 + 17 * key_rows : 0
height = 300.0 + legend
set bmargin at screen (legend + 50) / height
if (legend) { set key at screen 0.5, legend / height center top vertical maxrows key_rows } else { unset key }

set xlabel x_label noenhanced
set ylabel y_label noenhanced
if (x_log) {
    set logscale x
    set xtics add (x_least / x_unit, x_most / x_unit)
    pad = (x_most / x_least)**0.04
    set xrange [x_least / pad / x_unit:x_most * pad / x_unit]
} else {
    pad = x_most > x_least ? 0.04 * (x_most - x_least) : 1.0
    set xrange [(x_least - pad) / x_unit:(x_most + pad) / x_unit]
}
if (y_log) {
    set logscale y
    pad = (y_most / y_least)**0.07
    top = y_most * pad / y_unit
    set yrange [y_least / pad / y_unit:top]
    if (y_least / y_unit < 1e-3) { set format y '10^{%T}' }
} else {
    top = 1.15 * y_most / y_unit
    set yrange [0:top]
}
x(i) = of('series', i, 'x') / x_unit
y(name, instead) = finite(name, instead * y_unit) / y_unit
# Draw
plot for [i = 1:|names|] data using (x(i)):(y('low', NaN)):(0):(y('high', top) - y('low', NaN)) \
         with vectors nohead lw 1.2 lc rgb colours[i] notitle, \
     for [i = 1:|names|] data using (x(i)):(y('median', NaN)) with linespoints ls i title names[i], \
     for [i = 1:|names|] data using (x(i)):(strcol('median') eq 'inf' ? top : NaN):('×') \
         with labels offset 0, 0.45 * (1 - i) font ',14' textcolor rgb colours[i] notitle
