# The answer to a Tender.
Address address
string bidder
string id
float64 cost             # s until it could be at work
string refusal
OrderStatus[<=1] report  # how the order is going, once it is awarded
int64 epoch              # changes with each stop, release and restart, which void the bid
