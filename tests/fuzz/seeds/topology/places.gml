graph [ directed 0
node [ id 0 label "a &amp; &#233;" Latitude 1 Longitude 2 graphics [ x 1 ] ]
node [ id 1 lat 3 lon 4 ] node [ id 2 ]
edge [ source 0 target 1 LinkSpeedRaw 1e6 ] edge [ source 1 target 2 ] ]
