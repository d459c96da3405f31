# run.mcap, report.html and --video. See docs/runs.md.

robots_at_full_rate: 10    # a larger fleet is taken at every second frame, and so on
longest_stride: 5          # frames between those that are taken, at most
replay_numbers: 4000000    # numbers kept for the replay, whose rate halves each time they fill up
decisions: 10000           # the latest decisions, in the report; decisions.jsonl has all
events: 40000              # the latest outlooks, changes of level, incidents and delays
cost_of_transport: 0.29    # estimates the work of a robot that is not in the physics

waits:
  shortest: 1.0            # s, 0.1 to 60; a briefer standstill or detour is not counted as lost time
  still_distance: 0.03     # m, 0.005 to 0.5; a trunk that stays this near one spot stands still
  still_angle: 0.06        # rad, 0.01 to 1; provided that it turns no more than this

video:
  size: [960, 540]         # pixels of width and height
  frame_rate: 12.5         # frames a second
  longest: 20.0            # s; a longer run is speeded up to fit
