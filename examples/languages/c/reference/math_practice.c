/* A quiz of random additions. Usage: math_practice COUNT LOW HIGH */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct question {
    long long left, right;
    bool correct;
};

static long long draw(long long low, long long high) {
    return low + (long long)(rand() / (RAND_MAX + 1.0) * (high - low + 1));
}

static void list(const char *label, const struct question *questions, int count, bool correct) {
    const char *separator = "";
    printf("%s: ", label);
    for (int i = 0; i < count; i++) {
        if (questions[i].correct == correct) {
            printf("%s%lld + %lld", separator, questions[i].left, questions[i].right);
            separator = ", ";
        }
    }
    printf("\n");
}

int main(int argc, char **argv) {
    int count = argc == 4 ? atoi(argv[1]) : 0;
    if (count < 1) {
        fprintf(stderr, "Usage: math_practice COUNT LOW HIGH\n");
        return 1;
    }
    long long low = atoll(argv[2]), high = atoll(argv[3]);
    struct question questions[count];
    int score = 0;
    srand(time(NULL));

    for (int i = 0; i < count; i++) {
        long long left = draw(low, high), right = draw(low, high), answer;
        printf("Question %d: \n%lld + %lld\nAnswer: ", i + 1, left, right);
        fflush(stdout);
        if (scanf("%lld", &answer) != 1) {
            return 1;
        }
        questions[i] = (struct question){left, right, answer == left + right};
        score += questions[i].correct;
    }

    printf("You Scored %d Points!\n", score);
    list("Correct Answers", questions, count, true);
    list("Incorrect Answers", questions, count, false);
    return 0;
}
