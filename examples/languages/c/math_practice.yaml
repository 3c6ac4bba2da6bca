format: 1
name: math_practice_c
title: Math practice in C
extends: math_practice
without: [randint]  # That rule reads Python source.
handout: handout

file: math_practice.c
build: [cc, -O1, -Wall, -o, math_practice, math_practice.c]
run: [./math_practice]
limits: {cpu_seconds: 1, memory_mb: 64}
