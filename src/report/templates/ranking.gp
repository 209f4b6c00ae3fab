panels = words(measures)
margin = 20 + 6.6 * name_length
width = margin + (panels > 1 ? 540 : 340)
height = 66 + 20 * |names|
unset key
set yrange [|names| + 0.6:0.4]
set ytics scale 0 noenhanced
setting(p, name) = value(word(measures, p).'_'.name)
score(p, name, instead) = finite(word(measures, p).'_'.name, instead * setting(p, 'unit')) / setting(p, 'unit')
missed(p) = strcol(word(measures, p).'_median') eq 'inf'
row(p) = column('row') <= |names| ? column('row') : NaN
# Draw
set multiplot layout 1, panels margins margin / width, 1 - 22.0 / width, 50.0 / height, 1 - 10.0 / height \
    spacing 30.0 / width
do for [p = 1:panels] {
    low = setting(p, 'least') / setting(p, 'unit')
    high = setting(p, 'most') / setting(p, 'unit')
    if (setting(p, 'log')) {
        set logscale x
        set format x '10^{%T}'
        set xtics 10**ceil(log10(high / low) / (panels > 1 ? 3 : 7))
        edge = high * (high / low)**0.1
        set xrange [10.0**floor(log10(low)):edge]
    } else {
        unset logscale x
        set format x '%g'
        edge = 1.1 * high
        step = 10.0**floor(log10(edge / 2))
        set xtics step * (edge / step > 8 ? 5 : edge / step > 4 ? 2 : 1)
        set xrange [0:edge]
    }
    set xlabel setting(p, 'label') noenhanced
    set ytics ('' 1)
    plot data using (score(p, 'low', NaN)):(row(p)):(score(p, 'high', edge) - score(p, 'low', NaN)):(0) \
             with vectors nohead lw 4 lc rgb '#9CC8E2', \
         data using (missed(p) ? edge : score(p, 'median', NaN)):(row(p)):(missed(p) ? 2 : 7) \
             :ytic(column('row') <= |names| && p == 1 ? names[int(column('row'))] : '') \
             with points pt variable ps 0.7 lc rgb colours[1], \
         data using (missed(p) ? edge : NaN):(row(p)):('not reached') with labels right offset -1, 0 font ',9'
}
unset multiplot
