<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- One rack: 32 hosts on 1 Gbit/s links to a 10 Gbit/s switch. -->
<platform version="4.1">
  <cluster id="rack" prefix="node-" suffix="" radical="0-31" speed="2Gf" bw="1Gbps" lat="25us"
           sharing_policy="SPLITDUPLEX" bb_bw="10Gbps" bb_lat="5us"/>
</platform>
