"""Every number that running and exploring a solution goes by. Work is counted, never timed."""

# Passes of a loop in one game. A solution that takes more is taken to loop for ever.
STEPS = 300_000
# After a wrong turn, or on a program's wrong numbers, a loop need not end. The game is given so
# many times the passes that it took without, and at least the square of this number.
LONGER_ASTRAY = 20
# Calls of `print` in one game.
PRINTS = 10_000
# The outcomes of hidden draws that are followed side by side. Four digits of ten are 10,000.
OUTCOMES = 10_000
# While more than so many are open, all runs are given one of so many series of replies. Then the
# solution is run once for each outcome, and not once in every run.
MANY_OUTCOMES, OPENINGS = 150, 2
# Where fewer are, so many states of the first turn are kept from run to run. It saves only time.
SHARED_HISTORIES = 3000
# A number that a program draws is followed up to so many times as far as its range should go.
FAR_OUT = 10
# A fraction is drawn from so many, evenly spaced. Any float is then within `NOISE` of one.
FRACTIONS = 10**14
# Executions to explain one turn. Past that, only the outcomes found so far are followed.
WORK_FOR_A_TURN = 3 * OUTCOMES
# If a turn of the solution's own takes so many, its draws had better be searched for.
WORK_TO_READ = 1500
# Where a line is not the solution's own, so many outcomes of the draws that it shows are offered.
NEAR_OUTCOMES = 40
# That is done only if none of so many lines on the screen fits.
LINES_AHEAD = 3
# For each step of the judge's band, the executions of a turn that may go on unlikely readings.
EFFORT = 30
# Most wrong turns fail at their first line, so a table after one is run so many lines at a time.
LINES_ASTRAY = 10
# Executions that may go on reading one line's draws in other orders than their own.
OTHER_ORDERS = 40
# Of the tests passed since the last line, a program may have gone wrong at one of the last so many.
TESTS_KEPT = 12
# Wrong turns are tried from so many of the hidden outcomes.
OUTCOMES_ASTRAY = 60
# Where draws are searched for: the executions of a turn for each step of the judge's band. A long
# one counts once more for every so many of its draws and lines.
EFFORT_OF_A_SEARCH, DRAWS_A_STEP = 1000, 40
# Of a flood, it looks at only so many words and numbers at each end.
TOKENS_SEARCHED = 300
# The draws after a wrong turn get one part in so many of the effort.
SHARE_ASTRAY = 12
# The draws that it changes at once where no one change helps.
DRAWS_SHAKEN = 3
# Once it has every value, it goes on for only one part in so many of its effort.
SHARE_OF_EFFORT = 100
# Games of the solution's own on which a search is tried first: with no miss, and with one.
GAMES_SEARCHED = 80, 320
# A fraction is just beside a bound if it is less than 1 away, and less than this share of it.
BESIDE = 0.01
# Floats this close, as a share of their size, may compare or round either way in a right program.
NOISE = 1e-9

# Games played to learn the prompts, and again after each kind of reply that opens a new branch.
SURVEY_GAMES = 40
# Long games show more each. After so many replies, they are played only while they show more.
SURVEY_TURNS = 300
# Games in which a reply of a doubtful kind must open a branch, or else be dropped.
TRIALS_OF_A_REPLY = 3
# The search for input that reaches bounds and branches, in tests passed. A print counts as many.
WORK_OF_STEERING, WORK_OF_A_PRINT = 60_000, 10
# Games that the open bounds share in one attempt, the fewest that each gets, and the attempts.
TRIALS_OF_BOUNDS, FEWEST_TRIALS, ATTEMPTS = 300, 10, 2
# An attempt starts from so many games, and moves so many numbers of each in so many steps.
GAMES_FOR_A_BOUND, NUMBERS_STEERED, SECANT_STEPS = 3, 32, 4
# Of one game, the numbers that leap, and the leaps of each kind.
NUMBERS_THAT_LEAP, LEAPS_OF_A_GAME = 8, 80
# A larger number could take the solution very long, and a longer text is not what anyone types.
LARGEST_LEAP, LONGEST_REPLY = 100_000, 60
# Replies spent on waiting for rare luck.
TURNS_FOR_LUCK = 1500
# In that count, so many draws are as much work as a reply.
DRAWS_FOR_A_TURN = 10
# The rare games that get runs of their own. With draws, fewer do, as each repeats its luck.
GOALS, GOALS_WITH_DRAWS = 40, 20
# Games in which the survey watches which draws show.
GAMES_WATCHED = 12
# After one of these numbers of replies, a game is steered towards its end. At the last, it is left.
LONG_GAMES, LONGEST_GAME = (3, 6, 6, 10, 10, 25), 150
# No turn of a fresh game prints more lines, unless a sample's prints half as many. A wordy program
# would meet the limit on output, for input that no handout had in mind.
LONGEST_TURN = 150
# A reply on which the solution crashes, or which is a toss-up, is replaced so many times.
RETRIES = 6
# A file of like lines is cut down to so many, so that each is likely to be drawn.
LINES_OF_A_FILE = 8
