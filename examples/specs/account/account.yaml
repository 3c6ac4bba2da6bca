format: 1
name: account
title: Bank account
file: account.py
handout: handout

# Money is kept in cents, so that the spec's own sums are exact.
let:
  opening: randint(0, 50000)
args: ["{opening / 100:g}"]
weights: {deposit: 3, withdraw: 4, balance: 2, unknown: 1, quit: 2,
          cents: 4, dollars: 2, thousands: 1, everything: 1, too_much: 2, not_positive: 1}

dialogue:
  - let: {cents: opening}
  - repeat:
      - say: |
          1) Deposit
          2) Withdraw
          3) Balance
          4) Quit
      - ask: "Choice: "
        into: choice
        moves: {deposit: 1, withdraw: 2, balance: 3, quit: 4, unknown: "[0, 5, 12, 'x', '']"}
      - if: choice in ('1', '2')
        rule: menu
        then:
          - ask: "Amount: $"
            into: typed
            moves:
              cents: "['0.10', '0.29', '1.15', '4.35', '19.99', '2.5']"
              dollars: range(1, 200)
              thousands: "['1000', '2500.75']"
              everything: f'{cents / 100:.2f}'
              too_much: f'{(cents + 1) / 100:.2f}'
              not_positive: "['0', '-5', '-0.01']"
          - let: {amount: round(float(typed) * 100)}
          - if: amount <= 0
            rule: positive
            then:
              - say: "The amount must be positive."
          - elif: choice == '2' and amount > cents
            rule: overdraft
            message: "The account holds ${cents / 100:.2f}."
            then:
              - say: "Insufficient funds."
          - elif: choice == '1'
            rule: money
            then:
              - let: {cents: cents + amount}
              - say: "Deposited ${amount / 100:.2f}. Balance: ${cents / 100:.2f}"
            else:
              - let: {cents: cents - amount}
              - say: "Withdrew ${amount / 100:.2f}. Balance: ${cents / 100:.2f}"
      - elif: choice == '3'
        then:
          - say: "Balance: ${cents / 100:.2f}"
            rule: money
      - elif: choice != '4'
        then:
          - say: "Unknown choice."
    until: choice == '4'
    rule: menu
  - say: "Goodbye."

scenarios:
  - {name: deposits, runs: 6, script: [deposit, cents, deposit, thousands, balance, quit]}
  - name: down_to_nothing
    runs: 20
    script: [deposit, cents, withdraw, cents, withdraw, everything, balance, quit]
  - {name: one_cent_over, runs: 6, script: [withdraw, too_much, balance, quit]}
  - {name: refused, runs: 10, script: [deposit, not_positive, withdraw, not_positive, balance, quit]}
  - {name: unknown_choices, runs: 6, script: [unknown * 8, quit]}
  - name: whole_dollars
    runs: 2
    let: {opening: 30000}
    script: [balance, deposit, dollars, withdraw, dollars, quit]
  - {name: one_cent, runs: 1, let: {opening: 1}, script: [withdraw, everything, quit]}
  - {name: random, runs: 20}

rules:
  - id: wording
    title: Every line is worded as in the handout
    points: 2
    hint: f"{dollars:.2f}" shows two decimal places.
  - id: menu
    title: The menu comes back until the user quits
    points: 4
  - id: money
    title: Deposits and withdrawals change the balance
    points: 6
    follows: [positive, overdraft]
  - id: positive
    title: An amount of zero or less is refused
    points: 4
  - id: overdraft
    title: The whole balance may be withdrawn, and no more
    points: 4
    hint: Sums of floats drift. Keep whole cents, or use decimal.Decimal.
    follows: [money, positive]

examples:
  - name: a_short_visit
    let: {opening: 2000}
    transcript: |
      1) Deposit
      2) Withdraw
      3) Balance
      4) Quit
      Choice: <<2>>
      Amount: $<<2.5>>
      Withdrew $2.50. Balance: $17.50
      1) Deposit
      2) Withdraw
      3) Balance
      4) Quit
      Choice: <<4>>
      Goodbye.
