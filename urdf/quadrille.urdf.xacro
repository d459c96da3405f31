<?xml version="1.0"?>
<!-- Quadrille's own quadruped: the size, mass, joint limits and torques of a Unitree Go2.
     base_link is the centre of the 0.70 x 0.32 m footprint. The hips sit a little ahead of
     it, which keeps the rear knees inside that footprint at any thigh angle. -->
<robot name="quadrille" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:property name="front_hip_x" value="0.205"/>
  <xacro:property name="rear_hip_x" value="-0.147"/>
  <xacro:property name="trunk_x" value="${(front_hip_x + rear_hip_x) / 2}"/>
  <xacro:property name="hip_y" value="0.05"/>
  <xacro:property name="thigh_y" value="0.08"/>
  <xacro:property name="thigh_length" value="0.19"/>
  <xacro:property name="calf_length" value="0.236"/>
  <xacro:property name="foot_radius" value="0.022"/>
  <xacro:property name="along_x" value="0 ${pi / 2} 0"/>
  <xacro:property name="along_y" value="${pi / 2} 0 0"/>

  <material name="shell"><color rgba="0.90 0.91 0.93 1"/></material>
  <material name="graphite"><color rgba="0.20 0.22 0.26 1"/></material>
  <material name="rubber"><color rgba="0.06 0.06 0.07 1"/></material>
  <material name="amber"><color rgba="0.98 0.60 0.10 1"/></material>
  <material name="lens"><color rgba="0.15 0.75 0.95 1"/></material>

  <xacro:macro name="box" params="size xyz colour rpy:='0 0 0'">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><box size="${size}"/></geometry>
      <material name="${colour}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="cylinder" params="radius length xyz colour rpy:='0 0 0'">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><cylinder radius="${radius}" length="${length}"/></geometry>
      <material name="${colour}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="solid_box" params="size xyz">
    <collision>
      <origin xyz="${xyz}"/>
      <geometry><box size="${size}"/></geometry>
    </collision>
  </xacro:macro>

  <xacro:macro name="mass" params="kg xyz ixx iyy izz">
    <inertial>
      <origin xyz="${xyz}"/>
      <mass value="${kg}"/>
      <inertia ixx="${ixx}" iyy="${iyy}" izz="${izz}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </xacro:macro>

  <xacro:macro name="fix" params="child parent xyz rpy:='0 0 0'">
    <joint name="${child}_joint" type="fixed">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="${rpy}"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="motor" params="child parent xyz axis lower upper effort velocity">
    <joint name="${child}_joint" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}"/>
      <axis xyz="${axis}"/>
      <limit lower="${lower}" upper="${upper}" effort="${effort}" velocity="${velocity}"/>
    </joint>
  </xacro:macro>

  <link name="base_link">
    <xacro:box size="0.25 0.15 0.10" xyz="${trunk_x} 0 0.005" colour="shell"/>
    <xacro:box size="0.44 0.09 0.085" xyz="${trunk_x} 0 0.005" colour="graphite"/>
    <xacro:box size="0.45 0.13 0.014" xyz="${trunk_x} 0 0.052" colour="shell"/>
    <xacro:box size="0.20 0.12 0.016" xyz="${trunk_x} 0 -0.05" colour="graphite"/>
    <xacro:cylinder radius="0.05" length="0.25" xyz="${trunk_x} 0.05 0.005" rpy="${along_x}" colour="shell"/>
    <xacro:cylinder radius="0.05" length="0.25" xyz="${trunk_x} -0.05 0.005" rpy="${along_x}" colour="shell"/>
    <xacro:box size="0.16 0.202 0.012" xyz="${trunk_x} 0 0.005" colour="amber"/>
    <xacro:solid_box size="0.45 0.19 0.114" xyz="${trunk_x} 0 0.002"/>
    <xacro:mass kg="7.2" xyz="${trunk_x} 0 0" ixx="0.025" iyy="0.098" izz="0.107"/>
  </link>

  <xacro:fix child="head" parent="base_link" xyz="0.285 0 0.03"/>
  <link name="head">
    <xacro:box size="0.065 0.11 0.08" xyz="-0.0125 0 0" colour="shell"/>
    <xacro:cylinder radius="0.04" length="0.11" xyz="0.02 0 0" rpy="${along_y}" colour="shell"/>
    <xacro:box size="0.04 0.113 0.034" xyz="0.041 0 0.002" colour="rubber"/>
    <xacro:cylinder radius="0.011" length="0.004" xyz="0.062 0.028 0.002" rpy="${along_x}" colour="lens"/>
    <xacro:cylinder radius="0.011" length="0.004" xyz="0.062 -0.028 0.002" rpy="${along_x}" colour="lens"/>
    <xacro:solid_box size="0.108 0.11 0.08" xyz="0.01 0 0"/>
    <xacro:mass kg="0.3" xyz="0 0 0" ixx="0.0005" iyy="0.0005" izz="0.0006"/>
  </link>
  <!-- x looks forward and a little down, at the ground that the feet will meet. -->
  <xacro:fix child="depth_sensor" parent="head" xyz="0.064 0 0.002" rpy="0 0.35 0"/>
  <link name="depth_sensor"/>

  <!-- The tray's frame is the middle of the surface that loads rest on. -->
  <xacro:fix child="tray" parent="base_link" xyz="${trunk_x} 0 0.067"/>
  <link name="tray">
    <xacro:box size="0.30 0.17 0.008" xyz="0 0 -0.004" colour="graphite"/>
    <xacro:box size="0.312 0.006 0.022" xyz="0 0.088 0.003" colour="amber"/>
    <xacro:box size="0.312 0.006 0.022" xyz="0 -0.088 0.003" colour="amber"/>
    <xacro:box size="0.006 0.17 0.022" xyz="0.153 0 0.003" colour="amber"/>
    <xacro:box size="0.006 0.17 0.022" xyz="-0.153 0 0.003" colour="amber"/>
    <xacro:solid_box size="0.312 0.182 0.008" xyz="0 0 -0.004"/>
    <xacro:mass kg="0.2" xyz="0 0 0" ixx="0.0005" iyy="0.0015" izz="0.002"/>
  </link>

  <!-- side is 1 on the left and -1 on the right; end is 1 in front and -1 behind. -->
  <xacro:macro name="leg" params="name side end">
    <xacro:motor child="${name}_hip" parent="base_link" axis="1 0 0"
                 xyz="${front_hip_x if end > 0 else rear_hip_x} ${side * hip_y} 0"
                 lower="-1.0472" upper="1.0472" effort="23.7" velocity="30.1"/>
    <link name="${name}_hip">
      <xacro:cylinder radius="0.042" length="0.06" xyz="0 ${side * 0.028} 0" rpy="${along_y}" colour="graphite"/>
      <xacro:mass kg="0.8" xyz="0 ${side * 0.01} 0" ixx="0.0006" iyy="0.0009" izz="0.0007"/>
    </link>

    <xacro:motor child="${name}_thigh" parent="${name}_hip" axis="0 1 0" xyz="0 ${side * thigh_y} 0"
                 lower="${-1.5708 if end > 0 else -0.5236}" upper="${3.4907 if end > 0 else 4.5379}"
                 effort="23.7" velocity="30.1"/>
    <link name="${name}_thigh">
      <xacro:cylinder radius="0.047" length="0.044" xyz="0 0 0" rpy="${along_y}" colour="shell"/>
      <xacro:cylinder radius="0.028" length="0.006" xyz="0 ${side * 0.025} 0" rpy="${along_y}" colour="amber"/>
      <xacro:box size="0.024 0.032 ${thigh_length - 0.015}" xyz="0.012 0 ${0.005 - thigh_length / 2}" rpy="0 0.125 0" colour="shell"/>
      <xacro:box size="0.024 0.032 ${thigh_length - 0.015}" xyz="-0.012 0 ${0.005 - thigh_length / 2}" rpy="0 -0.125 0" colour="shell"/>
      <xacro:cylinder radius="0.013" length="0.038" xyz="0 0 ${-thigh_length}" rpy="${along_y}" colour="amber"/>
      <xacro:solid_box size="0.026 0.056 ${thigh_length}" xyz="0 0 ${-thigh_length / 2}"/>
      <xacro:mass kg="1.1" xyz="0 ${side * -0.01} -0.03" ixx="0.0048" iyy="0.0048" izz="0.001"/>
    </link>

    <xacro:motor child="${name}_calf" parent="${name}_thigh" axis="0 1 0" xyz="0 0 ${-thigh_length}"
                 lower="-2.7227" upper="-0.83776" effort="45.43" velocity="15.7"/>
    <link name="${name}_calf">
      <xacro:box size="0.023 0.02 ${calf_length * 0.4}" xyz="0 0 ${-calf_length * 0.2}" colour="graphite"/>
      <xacro:cylinder radius="0.0095" length="${calf_length}" xyz="0 0 ${-calf_length / 2}" colour="graphite"/>
      <xacro:solid_box size="0.016 0.016 ${calf_length - 0.05}" xyz="0 0 ${0.025 - calf_length / 2}"/>
      <xacro:mass kg="0.16" xyz="0 0 -0.115" ixx="0.0011" iyy="0.0011" izz="0.00004"/>
    </link>

    <xacro:fix child="${name}_foot" parent="${name}_calf" xyz="0 0 ${-calf_length}"/>
    <link name="${name}_foot">
      <visual>
        <geometry><sphere radius="${foot_radius}"/></geometry>
        <material name="rubber"/>
      </visual>
      <xacro:if value="${end > 0}">
        <xacro:cylinder radius="0.014" length="0.016" xyz="0 0 0.028" colour="amber"/>
      </xacro:if>
      <collision><geometry><sphere radius="${foot_radius}"/></geometry></collision>
      <xacro:mass kg="0.04" xyz="0 0 0" ixx="0.00001" iyy="0.00001" izz="0.00001"/>
    </link>

    <xacro:if value="${end > 0}">
      <!-- At the tip of the foot, with x pointing along the calf. -->
      <xacro:fix child="${name}_gripper" parent="${name}_foot" xyz="0 0 ${-foot_radius}" rpy="${along_x}"/>
      <link name="${name}_gripper"/>
    </xacro:if>
  </xacro:macro>

  <xacro:leg name="FL" side="1" end="1"/>
  <xacro:leg name="FR" side="-1" end="1"/>
  <xacro:leg name="RL" side="1" end="-1"/>
  <xacro:leg name="RR" side="-1" end="-1"/>
</robot>
