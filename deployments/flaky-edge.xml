<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- For flaky-edge.xml: an agent on each of the 8 devices. -->
<platform version="4.1">
  <actor host="device-0" function="agent"><argument value="0"/></actor>
  <actor host="device-1" function="agent"><argument value="1"/></actor>
  <actor host="device-2" function="agent"><argument value="2"/></actor>
  <actor host="device-3" function="agent"><argument value="3"/></actor>
  <actor host="device-4" function="agent"><argument value="4"/></actor>
  <actor host="device-5" function="agent"><argument value="5"/></actor>
  <actor host="device-6" function="agent"><argument value="6"/></actor>
  <actor host="device-7" function="agent"><argument value="7"/></actor>
</platform>
