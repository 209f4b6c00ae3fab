panels = |names|
columns = narrow ? 1 : least(panels, 2)
rows = (panels + columns - 1) / columns
width = narrow ? 340 : panels > 1 ? 760 : 480
height = 300 * rows
set logscale xy
set format xy '10^{%T}'
set xrange [1:*] noextend
set xlabel 'Rounds'
set ylabel 'Distance to the limit' noenhanced
set key inside bottom left width 0
# Line k has the data's rows from starts[k] up to starts[k + 1]. Each panel has its paths, and then its envelope.
line(p, i) = int(i + (sum [q = 1:p - 1] (paths[q] + 1)))
# Draw
set multiplot layout rows, columns
do for [p = 1:panels] {
    set title (panels > 1 ? names[p]."\n" : '').rates[p].(transient[p] ? "\n(fitted on the transient)" : '') font ',10'
    plot for [i = 1:paths[p]] data every ::starts[line(p, i)]::starts[line(p, i) + 1] - 1 using 'round':'norm' \
             with lines lw 0.8 lc rgb '#900072B2' \
             title (i == 1 ? 'sample paths' : ''), \
         data every ::starts[line(p, paths[p] + 1)]::starts[line(p, paths[p] + 1) + 1] - 1 using 'round':'norm' \
             with lines ls 2 lw 2.2 title sprintf('envelope, C = %.3g', scales[p])
}
unset multiplot
