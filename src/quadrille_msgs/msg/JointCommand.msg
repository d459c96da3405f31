# For each joint's servo: torque + stiffness * position error + damping * velocity error.
float64[12] position
float64[12] velocity
float64[12] torque
float64[12] stiffness
float64[12] damping
