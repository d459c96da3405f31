# Handling objects: see docs/handling.md. Units are metres, seconds, radians and kilograms.
goals:
  contact: 0.025   # surfaces that are measured to be nearer than this touch
  at: 0.1          # of a point
  exactly: 0.04
  beside: 0.3      # the widest gap that is still "beside" or "left of"
  driven: 0.5      # the share of a screw's length that must be in
