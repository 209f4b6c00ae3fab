tile = least(70, 400.0 / x_count)
turned = 7 * x_name_length > tile * x_step
left = 45 + 6.6 * y_name_length
bottom = 50 + (turned ? 4.7 * x_name_length : 0)
width = left + most(tile * x_count, 200) + 120
height = bottom + least(most(30 * y_count, 190), 420) + 15
set margins at screen left / width, at screen 1 - 120.0 / width, at screen 1.0 * bottom / height, \
    at screen 1 - 15.0 / height
unset key
unset grid
unset border
set xrange [0.5:x_count + 0.5]
set yrange [y_count + 0.5:0.5]
set xtics scale 0 noenhanced
set ytics scale 0 noenhanced
if (turned) { set xtics rotate by 45 right }
set xlabel x_label noenhanced
set label y_label at screen 18.0 / width, graph 0.5 center rotate noenhanced

# From light to dark in even steps of brightness, so it also reads in grey.
set palette defined (0 '#F4F9D0', 1 '#8FD3BA', 2 '#2F9BC1', 3 '#22479A', 4 '#101C4E')
low = colour_least / colour_unit
high = most(colour_most / colour_unit, 1.001 * low)
set cbrange [low:high]
if (colour_log) { set logscale cb }
set cblabel colour_label noenhanced offset 1, 0
set colorbox user origin screen 1 - 108.0 / width, 1.0 * bottom / height \
    size screen 12.0 / width, 1 - (bottom + 15.0) / height
if (colour_least == colour_most) { unset colorbox }
x_name(i) = i % x_step ? '' : x_names[i / x_step + 1]
y_name(i) = i % y_step ? '' : y_names[i / y_step + 1]
median(i) = most(finite('median', NaN) / colour_unit, low)
missed(i) = strcol('median') eq 'inf'
shade(z) = colour_log ? log(z / low) / log(high / low) : (z - low) / (high - low)
number(z) = z >= 100 && z < 1e5 ? sprintf('%.0f', z) : sprintf(z < 0.01 ? '%.0e' : '%.3g', z)
# Draw
plot data using 'column':'row':(0.5):(0.5) \
         :xtic(x_name(int(column('column')) - 1)):ytic(y_name(int(column('row')) - 1)) \
         with boxxyerror fc rgb '#d0d0d0' fs solid noborder, \
     data using (missed(0) ? NaN : column('column')):'row':(0.5):(0.5):(median(0)) \
         with boxxyerror fc palette fs solid noborder, \
     data using (with_numbers ? column('column') : NaN):'row' \
         :(missed(0) ? '–' : number(column('median') / colour_unit)) \
         :(!missed(0) && shade(median(0)) > 0.45 ? 0xffffff : 0) with labels textcolor rgb variable font ',9'
