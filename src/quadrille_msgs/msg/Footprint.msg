# The rectangle that a walking robot covers, centred on its trunk.
float64 length  # m
float64 width   # m
