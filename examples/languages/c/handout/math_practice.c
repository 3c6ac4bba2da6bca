/* A quiz of random additions. Usage: math_practice COUNT LOW HIGH */

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    /* Read COUNT, LOW and HIGH from argv, and ask the questions. */
    return 0;
}
