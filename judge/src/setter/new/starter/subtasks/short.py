"""Has room for the small subtask only."""

input()
print(sum(int(word) for word in input().split()[:100]))
