panels = |names|
columns = least(panels, 2)
rows = (panels + columns - 1) / columns
width = panels > 1 ? 760 : 480
height = 300 * rows
set logscale xy
set format xy '10^{%T}'
set xrange [1:*] noextend
set xlabel 'Rounds'
set ylabel '|x − limit|' noenhanced
set key inside bottom left width 0
round(p, path) = column('panel') == p ? of('path', path, 'round') : NaN
# Draw
set multiplot layout rows, columns
do for [p = 1:panels] {
    set title (panels > 1 ? names[p]."\n" : '').rates[p]
    plot for [i = 1:paths[p]] data using (round(p, i)):'norm' with lines lw 0.8 lc rgb '#900072B2' \
             title (i == 1 ? 'sample paths' : ''), \
         data using (round(p, 0)):'norm' with lines ls 2 lw 2.2 title sprintf('envelope, C = %.3g', scales[p])
}
unset multiplot
