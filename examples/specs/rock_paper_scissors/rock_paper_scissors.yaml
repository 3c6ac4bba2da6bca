format: 1
name: rock_paper_scissors
title: Rock, paper, scissors
file: rock_paper_scissors.py
handout: handout

data:
  beats: {rock: scissors, paper: rock, scissors: paper}
weights: {hand: 6, capitals: 1, nonsense: 1}

dialogue:
  - let: {wins: 0, losses: 0, rounds: "[]"}
  - repeat:
      - ask: "Rock, paper or scissors? "
        into: typed
        moves:
          hand: list(beats)
          rock: "'rock'"
          capitals: "['Rock', 'PAPER', 'Scissors']"
          nonsense: "['lizard', 'rocks', 'r', '']"
        rule: hands
      - let: {yours: typed.lower()}
      - if: yours not in beats
        rule: hands
        then:
          - say: "That is not a hand."
        else:
          - say: "I chose {mine}."
            read: {mine: word}
            require: mine in beats
            rule: computer
          - let: {rounds: "rounds + [(yours, mine)]"}
          - if: yours == mine
            rule: winner
            then:
              - say: "A tie."
          - elif: beats[yours] == mine
            then:
              - say: "You win the round."
              - let: {wins: wins + 1}
            else:
              - say: "I win the round."
              - let: {losses: losses + 1}
          - say: "You {wins}, me {losses}"
            rule: score
    until: max(wins, losses) >= 2
    rule: match
    message: "The match ends when one side has won two rounds."
  - if: wins > losses
    rule: match
    then:
      - say: "You win the match!"
    else:
      - say: "I win the match!"
ending: match

scenarios:
  - {name: rock_first, runs: 20, script: [rock * 4]}
  - {name: odd_input, runs: 12, script: [nonsense, capitals, nonsense, nonsense]}
  - {name: random, runs: 40}

rules:
  - id: wording
    title: Every line is worded as in the handout
    points: 2
  - id: hands
    title: A hand is taken in any case, and anything else is refused
    points: 4
  - id: computer
    title: The computer draws a hand at random in each round
    points: 4
    hint: Call random.choice inside the loop.
    across:
      - scenario: rock_first
        collect: "[mine for yours, mine in rounds if yours == 'rock']"
        require: set(seen) == set(beats)
        message: "the computer never answered rock with {' or '.join(sorted(set(beats) - set(seen)))}."
      - scenario: random
        collect: "[len({mine for _, mine in rounds})]"
        require: max(seen) > 1
        message: "the computer kept to one hand for the whole match."
  - id: winner
    title: Each round goes to the right side
    points: 4
    follows: [computer]
  - id: score
    title: The score counts the rounds won
    points: 3
    follows: [winner, hands]
  - id: match
    title: The first side to win two rounds wins the match
    points: 3
    follows: [winner, score, hands]

examples:
  - name: a_lost_match
    transcript: |
      Rock, paper or scissors? <<rock>>
      I chose paper.
      I win the round.
      You 0, me 1
      Rock, paper or scissors? <<lizard>>
      That is not a hand.
      Rock, paper or scissors? <<Paper>>
      I chose paper.
      A tie.
      You 0, me 1
      Rock, paper or scissors? <<scissors>>
      I chose rock.
      I win the round.
      You 0, me 2
      I win the match!
