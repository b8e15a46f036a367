#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<string> canvas(20, string(20, '.'));
    while (n--) {
        int side, r, c;
        cin >> side >> r >> c;
        for (int i = 0; i < side; i++) {
            canvas[r][c + i] = canvas[r + side - 1][c + i] = 'X';
            canvas[r + i][c] = canvas[r + i][c + side - 1] = 'X';
        }
    }
    for (const string &row : canvas) cout << row << "\n";
}
