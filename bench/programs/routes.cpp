// Counts the shortest routes through a grid with tolls, and the longest rising run along its rows.
#include <bits/stdc++.h>
using namespace std;

const long long MOD = 1000000007;
int toll[505][505];
long long best[505][505], ways[505][505];

int longest_rise(int n, int m) {
    int longest = 0;
    for (int i = 0; i < n; i++) {
        vector<int> tails;
        for (int j = 0; j < m; j++) {
            auto place = lower_bound(tails.begin(), tails.end(), toll[i][j]);
            if (place == tails.end()) tails.push_back(toll[i][j]);
            else *place = toll[i][j];
        }
        longest = max(longest, (int)tails.size());
    }
    return longest;
}

int main() {
    int n, m;
    cin >> n >> m;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            cin >> toll[i][j];
            best[i][j] = LLONG_MAX;
        }
    using State = pair<long long, pair<int, int>>;
    priority_queue<State, vector<State>, greater<State>> queue;
    best[0][0] = toll[0][0];
    ways[0][0] = 1;
    queue.push({best[0][0], {0, 0}});
    const int down[] = {1, -1, 0, 0}, right[] = {0, 0, 1, -1};
    while (!queue.empty()) {
        long long paid = queue.top().first;
        int x = queue.top().second.first, y = queue.top().second.second;
        queue.pop();
        if (paid > best[x][y]) continue;
        for (int step = 0; step < 4; step++) {
            int r = x + down[step], c = y + right[step];
            if (r < 0 || c < 0 || r >= n || c >= m) continue;
            long long total = paid + toll[r][c];
            if (total < best[r][c]) {
                best[r][c] = total;
                ways[r][c] = 0;
                queue.push({total, {r, c}});
            }
            if (total == best[r][c]) ways[r][c] = (ways[r][c] + ways[x][y]) % MOD;
        }
    }
    int peaks = 0;
    for (int i = 0; i < n; i++)
        for (int j = 1; j + 1 < m; j++)
            if (toll[i][j] > toll[i][j - 1] && toll[i][j] > toll[i][j + 1]) peaks++;
    cout << best[n - 1][m - 1] << ' ' << ways[n - 1][m - 1] << '\n';
    cout << longest_rise(n, m) << ' ' << peaks << '\n';
}
