/* Least squares by Givens rotations, served over the pipe protocol.
 *
 *     cc -O2 -o givens givens.c -lm
 *     lsqcert certify --command ./givens --method ols
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Solves for b, or returns 0 if the columns are dependent. X is in row order. */
static int fit(int n, int p, const double *X, const double *y, double *b) {
    double R[p][p + 1], row[p + 1];
    memset(R, 0, sizeof R);
    for (int i = 0; i < n; i++) {
        memcpy(row, X + i * p, p * sizeof *X);
        row[p] = y[i];
        for (int j = 0; j < p; j++) {
            double h = hypot(R[j][j], row[j]);
            if (h == 0) continue;
            double c = R[j][j] / h, s = row[j] / h;
            for (int k = j; k <= p; k++) {
                double top = R[j][k];
                R[j][k] = c * top + s * row[k];
                row[k] = c * row[k] - s * top;
            }
        }
    }
    for (int j = p - 1; j >= 0; j--) {
        double length = 0;
        for (int i = 0; i <= j; i++) length = hypot(length, R[i][j]);
        if (R[j][j] <= 1e-12 * length) return 0;
        b[j] = R[j][p];
        for (int k = j + 1; k < p; k++) b[j] -= R[j][k] * b[k];
        b[j] /= R[j][j];
    }
    return 1;
}

/* A number is the 16 hexadecimal digits of its bits. */
static double *read_numbers(int count) {
    double *values = malloc(count * sizeof *values);
    for (int i = 0; i < count; i++) {
        uint64_t bits;
        if (!values || scanf("%16" SCNx64, &bits) != 1) exit(1);
        memcpy(&values[i], &bits, sizeof bits);
    }
    return values;
}

int main(void) {
    int n, p;
    char word[5];
    puts("ready");
    fflush(stdout);
    while (scanf(" argument float64 %*c %d,%d", &n, &p) == 2) {
        double b[p], *X = read_numbers(n * p);
        if (scanf(" argument float64 %*c %d", &n) != 1) return 1;
        double *y = read_numbers(n);
        if (scanf("%4s", word) != 1) return 1; /* call */
        if (fit(n, p, X, y, b)) {
            printf("value float64 C %d ", p);
            for (int j = 0; j < p; j++) {
                uint64_t bits;
                memcpy(&bits, &b[j], sizeof bits);
                printf("%016" PRIx64, bits);
            }
        } else {
            printf("raised Singular: the columns are dependent");
        }
        puts("\nend");
        fflush(stdout);
        free(X);
        free(y);
    }
}
