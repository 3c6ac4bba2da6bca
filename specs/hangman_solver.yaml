format: 1
name: hangman_solver
title: Hangman solver
file: solver.py
handout: ../assignments/hangman_solver
helpers: hangman_solver.py

referee:
  files:
    - ../assignments/hangman_solver/game.py
    - ../assignments/hangman_solver/solver.py
    - ../assignments/hangman_solver/wordlist.txt
  words: ../assignments/hangman_solver/wordlist.txt
  max_bytes: 2047
  reply_seconds: 5
  ladder:
    - {wins: 200, points: 20}
    - {wins: 350, points: 40}
    - {wins: 500, points: 60}
    - {wins: 700, points: 80}
  tournament: {random_runs: 10, replayed_words: 128}
  languages:
    .c: {build: [cc, -O2, -w, -o, solver, solver.c, -lm], run: [./solver]}
    .cc: {build: [c++, -O2, -w, -o, solver, solver.cc], run: [./solver]}
    .cpp: {build: [c++, -O2, -w, -o, solver, solver.cpp], run: [./solver]}
    .go: {build: [go, build, -o, solver, solver.go], probe: [go, list, fmt], run: [./solver]}
    .java: {run: [java, -Xmx256m, -XX:+UseSerialGC, solver.java]}
    .js: {run: [node, solver.js]}
    .lua: {run: [lua, solver.lua]}
    .mjs: {run: [node, solver.mjs]}
    .php: {run: [php, solver.php]}
    .pl: {run: [perl, solver.pl]}
    .rb: {run: [ruby, solver.rb]}
    .rs: {build: [rustc, -O, -o, solver, solver.rs], probe: [rustc, -V], run: [./solver]}
    .sh: {run: [bash, solver.sh]}

limits:
  cpu_seconds: 900
  wall_seconds: 5
  memory_mb: 1024

rules:
  - id: protocol
    title: Answers each board with one letter, and plays every word
    points: 10
    hint: "Watch one game with: python game.py --show banana python solver.py"
  - id: end
    title: Exits when it is sent END
    points: 4
    hint: END comes in place of a new word's blank board.
  - id: size
    title: The source is at most 2,047 bytes
    points: 3
    hint: Comments, indentation and line ends all count.
  - id: resources
    title: Uses no word list, file or network
    points: 3
    hint: Study the list beforehand, and put what you learn into the source.
  - id: score
    title: Solves 700 words
    points: 80
    hint: Short and long words favour different letters, and so do the blanks beside each letter.

examples:
  - name: win
    transcript: |
      <<______>>
      a
      <<_a_a_a>>
      e
      <<_a_a_a>>
      n
      <<_anana>>
      b
      <<banana>>
      <<END>>
  - name: opening-miss-then-the-word-end
    transcript: |
      <<____>>
      e
      <<____>>
      a
      <<_a__>>
      t
      <<_a__>>
      r
      <<_a__>>
      s
      <<_a__>>
      l
      <<_a__>>
      n
      <<_a__>>
      <<___>>
      e
      <<e__>>
      n
      <<en_>>
      d
      <<end>>
      <<END>>
  - name: odd-replies
    transcript: |
      <<___>>
      a
      <<_a_>>
      a
      <<_a_>>
      e
      <<_a_>>
      e
      <<_a_>>
      C
      <<_a_>>
      ct
      <<_a_>>
      7
      <<_a_>>
      _
      <<_a_>>
      <<END>>
