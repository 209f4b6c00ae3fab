<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- For wide-area.xml: 12 agents, numbered eastwards so that a ring goes round the world. -->
<platform version="4.1">
  <actor host="London" function="agent"><argument value="0"/></actor>
  <actor host="Frankfurt" function="agent"><argument value="1"/></actor>
  <actor host="Cairo" function="agent"><argument value="2"/></actor>
  <actor host="Mumbai" function="agent"><argument value="3"/></actor>
  <actor host="Singapore" function="agent"><argument value="4"/></actor>
  <actor host="Sydney" function="agent"><argument value="5"/></actor>
  <actor host="Tokyo" function="agent"><argument value="6"/></actor>
  <actor host="Los-Angeles" function="agent"><argument value="7"/></actor>
  <actor host="Chicago" function="agent"><argument value="8"/></actor>
  <actor host="New-York" function="agent"><argument value="9"/></actor>
  <actor host="Sao-Paulo" function="agent"><argument value="10"/></actor>
  <actor host="Johannesburg" function="agent"><argument value="11"/></actor>
</platform>
