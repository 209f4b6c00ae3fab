<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- For cluster.xml: 16 agents, two to a host, which they share. -->
<platform version="4.1">
  <actor host="node-0" function="agent"><argument value="0"/></actor>
  <actor host="node-0" function="agent"><argument value="1"/></actor>
  <actor host="node-1" function="agent"><argument value="2"/></actor>
  <actor host="node-1" function="agent"><argument value="3"/></actor>
  <actor host="node-2" function="agent"><argument value="4"/></actor>
  <actor host="node-2" function="agent"><argument value="5"/></actor>
  <actor host="node-3" function="agent"><argument value="6"/></actor>
  <actor host="node-3" function="agent"><argument value="7"/></actor>
  <actor host="node-4" function="agent"><argument value="8"/></actor>
  <actor host="node-4" function="agent"><argument value="9"/></actor>
  <actor host="node-5" function="agent"><argument value="10"/></actor>
  <actor host="node-5" function="agent"><argument value="11"/></actor>
  <actor host="node-6" function="agent"><argument value="12"/></actor>
  <actor host="node-6" function="agent"><argument value="13"/></actor>
  <actor host="node-7" function="agent"><argument value="14"/></actor>
  <actor host="node-7" function="agent"><argument value="15"/></actor>
</platform>
