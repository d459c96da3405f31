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
string activity    # idle, working, knotted, busy or fixed
float64[2] goal
float64[] claim    # rows of x, y and yaw that it holds or asks for
int64 held         # how many of those, from the first, it holds
float64[] route    # rows of seconds from now, x and y
bool revising      # it has lost a right of way, and its route is about to change
Echo[] echoes
bool stuck         # it asks for a joint plan
string knot        # the joint plan that it follows, or followed last
int64 knot_progress
ZoneState[] zones
string docking  # a peer that it consents to come close to
bool crowded    # it asks for a rolling plan
bool rolling    # its joint plan is one
Situation[] situation  # its own, while it waits for a rolling plan
