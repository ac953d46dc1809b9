// Alpha-beta, seven moves deep. It uses standard input and output, as its bot.toml says.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 6, COLS = 7, DEPTH = 7, WIN = 1000 };
static const int CENTRE_FIRST[COLS] = {3, 2, 4, 1, 5, 0, 6};
static char board[ROWS][COLS];

static int landing_row(int col) {
    int row = ROWS - 1;
    while (row >= 0 && board[row][col] != '.') row--;
    return row;
}

// Counts the discs of the same colour that follow this cell in one direction.
static int run(int row, int col, int down, int right) {
    int r = row + down, c = col + right;
    if (r < 0 || r >= ROWS || c < 0 || c >= COLS || board[r][c] != board[row][col]) return 0;
    return 1 + run(r, c, down, right);
}

static int longest_line(int row, int col) {
    static const int WAYS[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    int longest = 0;
    for (int way = 0; way < 4; way++) {
        int down = WAYS[way][0], right = WAYS[way][1];
        int length = 1 + run(row, col, down, right) + run(row, col, -down, -right);
        if (length > longest) longest = length;
    }
    return longest;
}

// The score for `mover`. A disc counts for more near the centre, and in a longer line.
static int search(char mover, int depth, int low, int high, int* best_col) {
    int best = -2 * WIN, reply;
    for (int at = 0; at < COLS && best < high; at++) {
        int col = CENTRE_FIRST[at], row = landing_row(col);
        if (row < 0) continue;
        board[row][col] = mover;
        int line = longest_line(row, col), score = line >= 4 ? WIN + 10 * depth : line - abs(col - 3);
        if (line < 4 && depth > 1) {
            int floor = best > low ? best : low;
            score -= search('1' + '2' - mover, depth - 1, score - high, score - floor, &reply);
        }
        board[row][col] = '.';
        if (score > best) best = score, *best_col = col;
    }
    return best == -2 * WIN ? 0 : best;
}

static const char* after(const char* line, const char* key) { return strstr(line, key) + strlen(key); }

int main(void) {
    static char line[65536];
    setbuf(stdout, NULL);
    puts("{\"type\":\"hello\",\"protocol\":1}");
    while (fgets(line, sizeof line, stdin)) {
        if (!strstr(line, "\"type\":\"turn\"")) continue;
        const char* rows = after(line, "\"board\":[\"");
        for (int row = 0; row < ROWS; row++) memcpy(board[row], rows + row * (COLS + 3), COLS);
        int col = 0, id = atoi(after(line, "\"id\":"));
        search(*after(line, "\"seat\":"), DEPTH, -3 * WIN, 3 * WIN, &col);
        printf("{\"type\":\"move\",\"id\":%d,\"move\":[%d,%d]}\n", id, landing_row(col), col);
    }
}
