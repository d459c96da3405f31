# One robot's side of a joint task: see quadrille.messages.handling.
string partner
int64 number
string phase
string object
Pose2 at
float64 amount
float64[] shape
string reason
