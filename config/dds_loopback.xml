<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS on this machine alone: unicast UDP on 127.0.0.1, with no multicast, and no shared
     memory, whose files outlive a killed process. -->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>loopback</transport_id>
        <type>UDPv4</type>
        <interfaceWhiteList>
          <address>127.0.0.1</address>
        </interfaceWhiteList>
        <!-- Processes that can find each other. A domain's 250 ports hold no more. -->
        <maxInitialPeersRange>120</maxInitialPeersRange>
        <receiveBufferSize>4194304</receiveBufferSize>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="quadrille" is_default_profile="true">
      <rtps>
        <useBuiltinTransports>false</useBuiltinTransports>
        <userTransports>
          <transport_id>loopback</transport_id>
        </userTransports>
        <builtin>
          <!-- Naming a unicast locator is what turns multicast discovery off. -->
          <metatrafficUnicastLocatorList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </metatrafficUnicastLocatorList>
          <initialPeersList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </initialPeersList>
        </builtin>
      </rtps>
    </participant>
    <!-- A lost datagram holds up every robot until it is sent again, which by default takes 3 s. -->
    <data_writer profile_name="quadrille_writer" is_default_profile="true">
      <topic><resourceLimitsQos><allocated_samples>1</allocated_samples></resourceLimitsQos></topic>
      <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
      <qos>
        <data_sharing><kind>OFF</kind></data_sharing>
      </qos>
      <times>
        <heartbeatPeriod><sec>0</sec><nanosec>200000000</nanosec></heartbeatPeriod>
      </times>
    </data_writer>
    <!-- By default each reader and writer starts with room for 100 samples. They grow as needed. -->
    <data_reader profile_name="quadrille_reader" is_default_profile="true">
      <topic><resourceLimitsQos><allocated_samples>1</allocated_samples></resourceLimitsQos></topic>
      <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
      <qos>
        <data_sharing><kind>OFF</kind></data_sharing>
      </qos>
    </data_reader>
  </profiles>
</dds>
