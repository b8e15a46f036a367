"""The largest sum of a subarray that is not empty."""

input()
best = here = -(10**18)
for value in map(int, input().split()):
    here = max(here, 0) + value
    best = max(best, here)
print(best)
