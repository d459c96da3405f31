# The simulated all-round range sensor that feeds the guard. Walls hide what is behind them.
range: 8.0                 # m
noise: 0.01                # m, standard deviation
