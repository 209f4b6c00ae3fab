panels = words(measures)
# In the narrow figure the panels stand below each other, and each name stands above its bar.
margin = narrow ? 14.0 : 20.0 + 11 * names_em
panel_height = 58 + (narrow ? 32 : 20) * |names|
width = narrow ? 340.0 : margin + (panels > 1 ? 175 * panels : 340)
height = 8.0 + panel_height * (narrow ? panels : 1)
unset key
set yrange [|names| + 0.6:(narrow ? 0.2 : 0.4)]
set ytics 1 scale 0 format ''
if (narrow) { unset ytics; set border 1 }
setting(p, name) = value(word(measures, p).'_'.name)
score(p, name, instead) = finite(word(measures, p).'_'.name, instead * setting(p, 'unit')) / setting(p, 'unit')
bounded(p) = strcol(word(measures, p).'_bound') ne ''
never(p) = strcol(word(measures, p).'_median') eq 'inf' && !bounded(p)
# The data has every cell, and the figure the first of them.
last_row = |names| - 1
# Draw
set multiplot layout (narrow ? panels : 1), (narrow ? 1 : panels) \
    margins margin / width, 1 - 22 / width, 50 / height, 1 - 10 / height spacing 30 / width, 58 / height
do for [p = 1:panels] {
    low = setting(p, 'least') / setting(p, 'unit')
    high = setting(p, 'most') / setting(p, 'unit')
    if (setting(p, 'log')) {
        set logscale x
        set format x '10^{%T}'
        set xtics 10**ceil(log10(high / low) / (panels > 1 && !narrow ? 3 : 6))
        start = 10.0**floor(log10(low))
        edge = high * (high / low)**0.1
    } else {
        unset logscale x
        set format x '%g'
        start = least(1.1 * low, 0)
        edge = high + 0.1 * (high - start)
        set xtics round_step(edge - start, panels > 1 && !narrow ? 4 : 5)
    }
    set xrange [start:edge]
    set xlabel setting(p, 'label') noenhanced
    unset for [i = 1:|names|] label i
    if (narrow) {
        set for [i = 1:|names|] label i names[i] at graph 0, first i - 0.42 font ',10' noenhanced front
    }
    if (!narrow && p == 1) {
        set for [i = 1:|names|] label i names[i] at graph 0, first i right offset -1, 0 noenhanced
    }
    plot data every ::0::last_row \
             using (score(p, 'low', NaN)):'row':(score(p, 'high', edge) - score(p, 'low', NaN)):(0) \
             with vectors nohead lw 4 lc rgb '#9CC8E2', \
         data every ::0::last_row \
             using (never(p) ? edge : bounded(p) ? score(p, 'bound', NaN) : score(p, 'median', NaN)):'row' \
             :(never(p) ? 2 : bounded(p) ? 6 : 7) with points pt variable ps 0.7 lc rgb colours[1], \
         data every ::0::last_row \
             using (never(p) ? edge : NaN):'row':(nevers[int(column('row'))]) with labels right \
             offset -1, 0 font ',10', \
         data every ::0::last_row \
             using (score(p, 'bound', NaN)):'row':('cut off') with labels font ',9' offset 0, (narrow ? -0.7 : 0.65)
}
unset multiplot
