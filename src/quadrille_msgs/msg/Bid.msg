# The answer to a Tender.
Address address
string bidder
string id
float64 cost             # s until it could be at work
string refusal
OrderStatus[<=1] report  # how the order is going, once it is awarded
