# Something that a conductor has settled. Every member applies the rulings in turn.
int64 number
float64 time  # s: on the conductor's clock for the first, and from then for the others
int64 question
float64[] values
