<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Eight unequal devices, each on a half-duplex radio link to one gateway. One reboots, one sleeps, one is throttled,
     one link drops out and one is congested, all periodically. -->
<platform version="4.1">
  <zone id="edge" routing="Floyd">
    <host id="device-0" speed="1Gf"/>
    <host id="device-1" speed="500Mf" speed_file="flaky-edge/throttled.txt"/>
    <host id="device-2" speed="250Mf"/>
    <host id="device-3" speed="500Mf" state_file="flaky-edge/reboots.txt"/>
    <host id="device-4" speed="1Gf"/>
    <host id="device-5" speed="250Mf"/>
    <host id="device-6" speed="500Mf" state_file="flaky-edge/sleeps.txt"/>
    <host id="device-7" speed="500Mf"/>
    <router id="gateway"/>
    <link id="radio-0" bandwidth="10Mbps" latency="5ms"/>
    <link id="radio-1" bandwidth="2Mbps" latency="15ms"/>
    <link id="radio-2" bandwidth="2Mbps" latency="15ms" state_file="flaky-edge/dropouts.txt"/>
    <link id="radio-3" bandwidth="1Mbps" latency="25ms"/>
    <link id="radio-4" bandwidth="10Mbps" latency="5ms"/>
    <link id="radio-5" bandwidth="1Mbps" latency="25ms" bandwidth_file="flaky-edge/congested.txt"/>
    <link id="radio-6" bandwidth="2Mbps" latency="15ms"/>
    <link id="radio-7" bandwidth="2Mbps" latency="15ms"/>
    <route src="device-0" dst="gateway"><link_ctn id="radio-0"/></route>
    <route src="device-1" dst="gateway"><link_ctn id="radio-1"/></route>
    <route src="device-2" dst="gateway"><link_ctn id="radio-2"/></route>
    <route src="device-3" dst="gateway"><link_ctn id="radio-3"/></route>
    <route src="device-4" dst="gateway"><link_ctn id="radio-4"/></route>
    <route src="device-5" dst="gateway"><link_ctn id="radio-5"/></route>
    <route src="device-6" dst="gateway"><link_ctn id="radio-6"/></route>
    <route src="device-7" dst="gateway"><link_ctn id="radio-7"/></route>
  </zone>
</platform>
