string id
string reason  # optional, for the order's status
