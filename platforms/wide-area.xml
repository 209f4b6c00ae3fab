<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Twelve cities on a backbone of 100 Mbit/s links. A link's latency is the great-circle distance at 200 km per ms,
     the speed of light in fibre. A route takes the fewest links. -->
<platform version="4.1">
  <zone id="world" routing="Floyd">
    <host id="London" speed="1Gf"/> <!-- 51.51, -0.13 -->
    <host id="Frankfurt" speed="1Gf"/> <!-- 50.11, 8.68 -->
    <host id="Cairo" speed="1Gf"/> <!-- 30.04, 31.24 -->
    <host id="Johannesburg" speed="1Gf"/> <!-- -26.20, 28.05 -->
    <host id="Mumbai" speed="1Gf"/> <!-- 19.08, 72.88 -->
    <host id="Singapore" speed="1Gf"/> <!-- 1.35, 103.82 -->
    <host id="Tokyo" speed="1Gf"/> <!-- 35.68, 139.69 -->
    <host id="Sydney" speed="1Gf"/> <!-- -33.87, 151.21 -->
    <host id="Los-Angeles" speed="1Gf"/> <!-- 34.05, -118.24 -->
    <host id="Chicago" speed="1Gf"/> <!-- 41.88, -87.63 -->
    <host id="New-York" speed="1Gf"/> <!-- 40.71, -74.01 -->
    <host id="Sao-Paulo" speed="1Gf"/> <!-- -23.55, -46.63 -->
    <link id="London_Frankfurt" bandwidth="100Mbps" latency="3.19ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Frankfurt_Cairo" bandwidth="100Mbps" latency="14.60ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Cairo_Johannesburg" bandwidth="100Mbps" latency="31.31ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Cairo_Mumbai" bandwidth="100Mbps" latency="21.79ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Mumbai_Singapore" bandwidth="100Mbps" latency="19.52ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Singapore_Tokyo" bandwidth="100Mbps" latency="26.57ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Singapore_Sydney" bandwidth="100Mbps" latency="31.53ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Tokyo_Los-Angeles" bandwidth="100Mbps" latency="44.08ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Sydney_Los-Angeles" bandwidth="100Mbps" latency="60.37ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Los-Angeles_Chicago" bandwidth="100Mbps" latency="14.02ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Chicago_New-York" bandwidth="100Mbps" latency="5.72ms" sharing_policy="SPLITDUPLEX"/>
    <link id="New-York_London" bandwidth="100Mbps" latency="27.85ms" sharing_policy="SPLITDUPLEX"/>
    <link id="New-York_Sao-Paulo" bandwidth="100Mbps" latency="38.43ms" sharing_policy="SPLITDUPLEX"/>
    <link id="Sao-Paulo_Johannesburg" bandwidth="100Mbps" latency="37.15ms" sharing_policy="SPLITDUPLEX"/>
    <link id="London_Johannesburg" bandwidth="100Mbps" latency="45.35ms" sharing_policy="SPLITDUPLEX"/>
    <route src="London" dst="Frankfurt"><link_ctn id="London_Frankfurt" direction="UP"/></route>
    <route src="Frankfurt" dst="Cairo"><link_ctn id="Frankfurt_Cairo" direction="UP"/></route>
    <route src="Cairo" dst="Johannesburg"><link_ctn id="Cairo_Johannesburg" direction="UP"/></route>
    <route src="Cairo" dst="Mumbai"><link_ctn id="Cairo_Mumbai" direction="UP"/></route>
    <route src="Mumbai" dst="Singapore"><link_ctn id="Mumbai_Singapore" direction="UP"/></route>
    <route src="Singapore" dst="Tokyo"><link_ctn id="Singapore_Tokyo" direction="UP"/></route>
    <route src="Singapore" dst="Sydney"><link_ctn id="Singapore_Sydney" direction="UP"/></route>
    <route src="Tokyo" dst="Los-Angeles"><link_ctn id="Tokyo_Los-Angeles" direction="UP"/></route>
    <route src="Sydney" dst="Los-Angeles"><link_ctn id="Sydney_Los-Angeles" direction="UP"/></route>
    <route src="Los-Angeles" dst="Chicago"><link_ctn id="Los-Angeles_Chicago" direction="UP"/></route>
    <route src="Chicago" dst="New-York"><link_ctn id="Chicago_New-York" direction="UP"/></route>
    <route src="New-York" dst="London"><link_ctn id="New-York_London" direction="UP"/></route>
    <route src="New-York" dst="Sao-Paulo"><link_ctn id="New-York_Sao-Paulo" direction="UP"/></route>
    <route src="Sao-Paulo" dst="Johannesburg"><link_ctn id="Sao-Paulo_Johannesburg" direction="UP"/></route>
    <route src="London" dst="Johannesburg"><link_ctn id="London_Johannesburg" direction="UP"/></route>
  </zone>
</platform>
