<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- For two-sites.xml: 16 agents, even ones in the east and odd ones in the west. -->
<platform version="4.1">
  <actor host="east-0" function="agent"><argument value="0"/></actor>
  <actor host="west-0" function="agent"><argument value="1"/></actor>
  <actor host="east-1" function="agent"><argument value="2"/></actor>
  <actor host="west-1" function="agent"><argument value="3"/></actor>
  <actor host="east-2" function="agent"><argument value="4"/></actor>
  <actor host="west-2" function="agent"><argument value="5"/></actor>
  <actor host="east-3" function="agent"><argument value="6"/></actor>
  <actor host="west-3" function="agent"><argument value="7"/></actor>
  <actor host="east-4" function="agent"><argument value="8"/></actor>
  <actor host="west-4" function="agent"><argument value="9"/></actor>
  <actor host="east-5" function="agent"><argument value="10"/></actor>
  <actor host="west-5" function="agent"><argument value="11"/></actor>
  <actor host="east-6" function="agent"><argument value="12"/></actor>
  <actor host="west-6" function="agent"><argument value="13"/></actor>
  <actor host="east-7" function="agent"><argument value="14"/></actor>
  <actor host="west-7" function="agent"><argument value="15"/></actor>
</platform>
