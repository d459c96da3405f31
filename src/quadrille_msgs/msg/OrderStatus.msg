string robot
string id
string text
string status     # queued, running, done, failed, refused, cancelled or timed_out
string reason
string step       # the plan step being run
float64 progress  # 0 to 1
