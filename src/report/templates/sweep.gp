set xlabel x_label noenhanced
set ylabel y_label noenhanced
if (x_log) {
    set logscale x
    pad = (x_most / x_least)**0.04
    set xrange [x_least / pad / x_unit:x_most * pad / x_unit]
    # Over a short range, powers of ten alone would be too few to read it by.
    set for [k = floor(log10(x_least / x_unit)):(x_most < 300 * x_least ? log10(x_most / x_unit) : -999)] \
        xtics add (3 * 10.0**k)
} else {
    pad = x_most > x_least ? 0.04 * (x_most - x_least) : 1.0
    set xrange [(x_least - pad) / x_unit:(x_most + pad) / x_unit]
    set xtics round_step((x_most - x_least + 2 * pad) / x_unit, narrow ? 5 : 7)
}
if (y_log) {
    set logscale y
    pad = (y_most / y_least)**0.07
    top = y_most * pad / y_unit
    set yrange [y_least / pad / y_unit:top]
    if (y_least / y_unit < 1e-3) { set format y '10^{%T}' }
} else {
    top = (y_most + 0.15 * (y_most - least(y_least, 0))) / y_unit
    set yrange [least(1.1 * y_least / y_unit, 0):top]
}
x(i) = of('series', i, 'x') / x_unit
y(name, instead) = finite(name, instead * y_unit) / y_unit
never(i) = strcol('median') eq 'inf' && strcol('bound') eq ''
# Draw
plot for [i = 1:|colour_of|] data using (x(i)):(y('low', NaN)):(0):(y('high', top) - y('low', NaN)) \
         with vectors nohead lw 1.2 lc rgb colours[colour_of[i]], \
     for [i = 1:|colour_of|] data using (x(i)):(y('median', NaN)) \
         with linespoints ls colour_of[i] dt dash_of[i] pt point_of(i), \
     for [i = 1:|colour_of|] data using (x(i)):(y('bound', NaN)) \
         with points pt 6 ps 1.3 lw 1.5 lc rgb colours[colour_of[i]], \
     for [i = 1:|colour_of|] data using (x(i)):(never(i) ? top : NaN):('×') \
         with labels offset 0, 0.45 * (1 - i) font ',14' textcolor rgb colours[colour_of[i]]
