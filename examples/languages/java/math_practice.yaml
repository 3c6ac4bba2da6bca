format: 1
name: math_practice_java
title: Math practice in Java
extends: math_practice
without: [randint]  # That rule reads Python source.
handout: handout

file: MathPractice.java
build: [javac, -J-Xmx256m, -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, MathPractice.java]
run: [java, -Xmx256m, -XX:+UseSerialGC, -XX:TieredStopAtLevel=1, MathPractice]
limits: {cpu_seconds: 5, wall_seconds: 5}

# Every run starts a JVM, so these replace the base's scenarios with fewer runs.
scenarios:
  - {name: one_question, runs: 2, let: {count: 1}}
  - {name: all_right, runs: 2, weights: {right: 1}}
  - {name: all_wrong, runs: 2, weights: {wrong: 1}}
  - {name: equal_bounds, runs: 2, let: {count: 6, low: "randint(-5, 9)", high: low}}
  - {name: negative, runs: 2, let: {count: 6, low: "randint(-20, -6)", high: "randint(-5, -1)"}}
  - {name: large, runs: 2, let: {low: "randint(10**5, 10**9)", high: low * 3}}
  - {name: three_numbers, runs: 2, same: true, let: {count: 60, high: low + 2}}
  - {name: random, runs: 4}
