# In the narrow figure, a long name stands above its row.
stacked = narrow && y_names_em > 8 && y_step == 1
half_tile = stacked ? 0.28 : 0.5
left = stacked ? 30.0 : 40.0 + 11 * y_names_em
# The colour scale stands on the right, or in the narrow figure at the top.
right = narrow ? 10.0 : 120.0
top = narrow ? 66.0 : 15.0
tile = narrow ? (340 - left - right) / x_count : most(least(70, 480.0 / x_count), 200.0 / x_count)
turned = 11 * x_names_em > tile * x_step
bottom = 50.0 + (turned ? 8 * x_names_em : 0)
width = left + tile * x_count + right
height = bottom + (stacked ? 44 * y_count : least(most(30 * y_count, 190), 420)) + top
with_numbers = tile >= 40 && y_count <= 28
set margins at screen left / width, at screen 1 - right / width, at screen bottom / height, at screen 1 - top / height
unset key
unset grid
unset border
set xrange [0.5:x_count + 0.5]
set yrange [y_count + half_tile:half_tile]
set xtics scale 0 noenhanced
set ytics scale 0 noenhanced
if (turned) { set xtics rotate by 45 right }
set label x_label at graph 0.5, screen 14 / height center noenhanced
set label y_label at screen 14 / width, graph 0.5 center rotate noenhanced

# From light to dark in even steps of brightness, so it also reads in grey.
set palette defined (0 '#F4F9D0', 1 '#8FD3BA', 2 '#2F9BC1', 3 '#22479A', 4 '#101C4E')
low = colour_least / colour_unit
high = most(colour_most / colour_unit, low + 0.001 * abs(low) + 1e-300)
set cbrange [low:high]
if (colour_log) { set logscale cb } else { set cbtics round_step(high - low, narrow ? 4 : 6) }
if (narrow) {
    set colorbox horizontal user origin screen 0.12, 1 - 36 / height size screen 0.76, 10 / height
    set label colour_label at screen 0.5, 1 - 12 / height center noenhanced
} else {
    set colorbox user origin screen 1 - 108 / width, bottom / height size screen 12 / width, 1 - (bottom + top) / height
    set label colour_label at screen 1 - 14 / width, graph 0.5 center rotate noenhanced
}
if (colour_least == colour_most) { unset colorbox }
x_name(i) = i % x_step ? '' : x_names[i / x_step + 1]
if (stacked) { set for [i = 1:y_count] label y_names[i] at graph 0, first i - 0.46 font ',10' noenhanced }
y_name(i) = i % y_step || stacked ? '' : y_names[i / y_step + 1]
median(i) = most(finite('median', NaN) / colour_unit, low)
grey(i) = strcol('median') eq 'inf' || strcol('bound') ne ''
shade(z) = colour_log ? log(z / low) / log(high / low) : (z - low) / (high - low)
number(z) = abs(z) >= 100 && abs(z) < 1e6 ? sprintf('%.0f', z) \
    : sprintf(abs(z) < 0.001 && z != 0 && tile < 52 ? '%.1e' : '%.3g', z)
text(i) = strcol('bound') ne '' ? bound_sign.number(column('bound') / colour_unit) \
    : !grey(i) ? number(column('median') / colour_unit) : column('diverged') == 1 ? 'diverged' : 'never'
# Draw
plot data using 'column':'row':(0.5):(half_tile) \
         :xtic(x_name(int(column('column')) - 1)):ytic(y_name(int(column('row')) - 1)) \
         with boxxyerror fc rgb '#d0d0d0' fs solid noborder, \
     data using (grey(0) ? NaN : column('column')):'row':(0.5):(half_tile):(median(0)) \
         with boxxyerror fc palette fs solid noborder, \
     data using (with_numbers ? column('column') : NaN):'row':(text(0)) \
         :(!grey(0) && shade(median(0)) > 0.45 ? 0xffffff : 0) with labels textcolor rgb variable font ',9'
