"""A robot on its own computer, in real time: all of that which needs no ROS."""
