# run.mcap, report.html and --video. See docs/runs.md.

robots_at_full_rate: 10    # a larger fleet is taken at every second frame, and so on
longest_stride: 5          # frames between those that are taken, at most
replay_numbers: 4000000    # numbers kept for the replay, whose rate halves each time they fill up
decisions: 10000           # the latest decisions, in the report; decisions.jsonl has all
events: 40000              # the latest outlooks, and changes of level
cost_of_transport: 0.29    # estimates the work of a robot that is not in the physics

video:
  size: [960, 540]         # pixels of width and height
  frame_rate: 12.5         # frames a second
  longest: 20.0            # s; a longer run is speeded up to fit
