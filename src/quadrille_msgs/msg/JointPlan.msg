# How a knot is untied, from the leader to each robot in it.
uint8 GOALS_COLUMNS=2
Address address
string id
string leader
string[] members
bool solved        # false in the call to stand still that comes first
float64[] goals    # rows of x and y: where each member was heading
Leg[] legs
string[] hopeless  # members for which the leader found no way
bool rolling       # a crowd's, which members walk on toward and which is made anew
