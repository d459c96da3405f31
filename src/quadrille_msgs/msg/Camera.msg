# Where the scene is watched from, in the map frame.
float64[3] position
float64[3] target      # a point in the middle of the picture
float64 field_of_view  # rad, from side to side
bool follows           # whether the sophistication rules may move it
