# From the robot that got an order for several, until the one addressed has joined.
Address address
string show
string[] cast  # the conductor first
string text    # of that order
string script
