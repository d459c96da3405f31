# One robot's side of a conflict, with the revision of its route that it could offer.
bool DETOUR_MAY_BE_INFINITE=true
string robot
int64 priority      # 0 (low) to 3 (rush)
bool idle
float64 completion  # share of its way that is behind it
float64 remaining   # m
float64 waited      # s lost to traffic in this journey
string[] awaited_by
bool can_replan
float64 detour      # s that its revision would cost it
