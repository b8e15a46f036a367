"""The largest sum of a subarray that is not empty, too slowly."""

from itertools import accumulate

input()
values = list(map(int, input().split()))
print(max(max(accumulate(values[start:])) for start in range(len(values))))
