// Fills a one-gigabyte table of positions before it says hello.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_BYTES = 1 << 30 };
char* table;

int main(void) {
    table = malloc(TABLE_BYTES);
    memset(table, -1, TABLE_BYTES);
    puts("{\"type\":\"hello\",\"protocol\":1}");
    fflush(stdout);
    while (getchar() != EOF) continue;
}
