<?xml version="1.0" encoding="UTF-8"?>
<!-- What `quadrille dds-profile` fills in. OWN stands for this machine's address. -->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>wifi</transport_id>
        <type>UDPv4</type>
        <!-- No other interface, so that the fleet stays off a robot's internal network. -->
        <interfaceWhiteList>
          <address>127.0.0.1</address>
          <address>OWN</address>
        </interfaceWhiteList>
        <!-- Processes on each machine that are sure to be found. -->
        <maxInitialPeersRange>16</maxInitialPeersRange>
        <!-- A radio that is stalled must not hold up the process that sends. -->
        <non_blocking_send>true</non_blocking_send>
        <receiveBufferSize>4194304</receiveBufferSize>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="quadrille" is_default_profile="true">
      <rtps>
        <useBuiltinTransports>false</useBuiltinTransports>
        <userTransports>
          <transport_id>wifi</transport_id>
        </userTransports>
        <builtin>
          <!-- Wi-Fi sends multicast slowly and never repeats it, so discovery is by unicast. -->
          <metatrafficUnicastLocatorList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
            <locator><udpv4><address>OWN</address></udpv4></locator>
          </metatrafficUnicastLocatorList>
          <initialPeersList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </initialPeersList>
          <!-- A machine that is out of reach for less than the lease need not be found afresh. -->
          <discovery_config>
            <leaseDuration><sec>30</sec></leaseDuration>
            <leaseAnnouncement><sec>1</sec></leaseAnnouncement>
          </discovery_config>
        </builtin>
      </rtps>
    </participant>
    <!-- How soon a lost stop or order is sent again. -->
    <data_writer profile_name="quadrille_writer" is_default_profile="true">
      <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
      <qos>
        <data_sharing><kind>OFF</kind></data_sharing>
      </qos>
      <times>
        <heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod>
      </times>
    </data_writer>
  </profiles>
</dds>
