# Draws {{name}}.svg and {{name}}.pdf from {{name}}.csv. Edit it, then run in this folder:
#     gnuplot {{name}}.gp
# For one column of a page, this draws {{name}}.narrow.svg and {{name}}.narrow.pdf:
#     gnuplot -e narrow=1 {{name}}.gp
# gossipgrid keeps a file that you have changed.
if (!exists('narrow')) { narrow = 0 }
if (!exists('formats')) { formats = 'svg pdf' }
set encoding utf8
data = '{{name}}.csv'
set datafile separator comma
set datafile columnheaders

{{settings}}
# Okabe and Ito's colours, which colour-blind readers can tell apart; the dashes and points do that in grey.
array colours[8] = ['#0072B2', '#D55E00', '#009E73', '#CC79A7', '#E69F00', '#56B4E9', '#000000', '#888888']
array points[8] = [7, 5, 9, 13, 11, 6, 4, 8]
set dashtype 2 (7, 3)
set dashtype 3 (1.5, 2.5)
set dashtype 4 (8, 3, 1.5, 3)
do for [i = 1:8] { set style line i lc rgb colours[i] lw 1.8 dt 1 + (i - 1) % 4 pt points[i] ps 0.6 }
set border 3 lc rgb '#444444'
set tics nomirror out scale 0.5, 0.25 textcolor rgb 'black'
set grid lc rgb '#e4e4e4' lt 1 lw 0.7
set key Left reverse noenhanced samplen 3
set title noenhanced

least(a, b) = a > b ? b : a
most(a, b) = a < b ? b : a
# The last of the data's rows from `first` up to `end`, for `every`, which refuses an empty range.
last(first, end) = most(end - 1, first)
# A column of the rows in which the column `group` is i.
of(group, i, name) = column(group) == i ? column(name) : NaN
# A column, with `instead` where runs did not get there.
finite(name, instead) = strcol(name) eq 'inf' ? instead : column(name)
# A round step that parts a length into about so many.
power(length, parts) = 10.0**floor(log10(1.0 * length / parts))
rounded_up(factor) = factor > 5 ? 10 : factor > 2 ? 5 : factor > 1 ? 2 : 1
round_step(length, parts) = power(length, parts) * rounded_up(length / power(length, parts) / parts)

# The size is in points.
{{legend}}{{style}}
do for [format in formats] {
    if (format eq 'svg') {
        set terminal svg size width, height font 'sans-serif,11' background 'white'
        set xtics offset 0, 0.3
        set xlabel offset 0, 0.7
    } else {
        set terminal pdfcairo size width / 72.0, height / 72.0 font 'Sans,11' fontscale 0.75 \
            linewidth 2 pointscale 1.3 dashlength 2
        set xtics offset 0, 0
        set xlabel offset 0, 0
    }
    set output '{{name}}.'.(narrow ? 'narrow.' : '').format
    {{drawing}}
    unset output
}
