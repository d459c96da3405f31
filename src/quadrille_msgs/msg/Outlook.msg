# What a robot means to do. It is said again whenever that changes.
int64 ROUTE_COLUMNS=2
float64[] route     # rows of x and y in the map frame
float64 eta         # s from now to the route's end
float64 speed       # m/s at which it means to travel
float64 disc        # m: two robots are on a collision course when their discs overlap
string[] conflicts
string[] yields_to
string step         # the plan step being run
Link[] net          # its semantic net, only in the first outlook of the step
diagnostic_msgs/KeyValue[] facts  # each value is JSON
