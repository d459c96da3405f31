# A message with a field `Address address` is one that robots send each other, on /fleet/ITS_NAME.
string sender
string to  # empty for all
