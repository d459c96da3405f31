# From a robot that has an order to place. It is repeated until it is answered.
Address address
string caller
string id    # of the order
string text
string move  # call asks for a bid, award gives the order, and cancel takes it back
