format: 1
name: input_lab
title: Input lab
handout: ../assignments/input_lab
lab: [anagrams, math_practice, flashcards]
