int64 boot           # of the request
int64 id
Situation situation  # of the robot that answers
string winner        # empty while that robot is still working out its revision
string ruleset
string rule
string file
int64 line
string speaker       # the robot for which the rule fired
bool passed          # the rule's loser cannot yield, so the right of way went to it
bool knot            # neither can yield
