# Where a robot is, what space it claims and where it is going. Peers share no clock.
uint8 CLAIM_COLUMNS=3
uint8 ROUTE_COLUMNS=3
Address address
string robot
int64 boot
int64 sequence
Pose2 pose
Footprint footprint
float64 tolerance  # m by which it may stray from its claim
float64 speed      # m/s at which it means to travel
string activity    # idle, working, knotted or fixed
float64[2] goal
float64[] claim    # rows of x, y and yaw that it holds or asks for
int64 held         # how many of those, from the first, it holds
float64[] route    # rows of seconds from now, x and y
int64 route_id
Echo[] echoes
float64 stalled    # s for which it has wanted to move and got no nearer
string knot        # the joint plan that it follows, or followed last
int64 knot_progress
ZoneState[] zones
