# The leg joints in the model's order: FL, FR, RL, RR, each from hip to knee.
float64[12] position
float64[12] velocity
float64[12] effort
