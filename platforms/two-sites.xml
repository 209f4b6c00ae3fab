<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Two racks of 8 hosts, joined by one slow link: 1 Mbit/s each way, and 40 ms. -->
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="east" prefix="east-" suffix="" radical="0-7" speed="1Gf" bw="1Gbps" lat="25us"
             sharing_policy="SPLITDUPLEX" router_id="east-router"/>
    <cluster id="west" prefix="west-" suffix="" radical="0-7" speed="1Gf" bw="1Gbps" lat="25us"
             sharing_policy="SPLITDUPLEX" router_id="west-router"/>
    <link id="between" bandwidth="1Mbps" latency="40ms" sharing_policy="SPLITDUPLEX"/>
    <zoneRoute src="east" dst="west" gw_src="east-router" gw_dst="west-router">
      <link_ctn id="between" direction="UP"/>
    </zoneRoute>
  </zone>
</platform>
