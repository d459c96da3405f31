# From a robot to the stage, once for its four nodes.
int64 number
Mail mail
