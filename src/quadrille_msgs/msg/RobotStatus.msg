string robot
bool ready
bool stopped
bool settled  # no order, standing still, and not away from its place to make room
string level  # keyframe, kinematic or dynamic
Pose2 map_from_trunk
string doing
