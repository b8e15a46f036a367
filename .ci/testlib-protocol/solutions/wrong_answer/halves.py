total = int(input())
print(total // 2, total // 2)
