#guard clamp 5 0 10 = 5
#guard clamp (-3) 0 10 = 0
#guard clamp 12 0 10 = 10
#guard clamp 4 7 2 = 7
