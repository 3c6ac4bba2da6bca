"""Every number that the judge goes by, with its reason. Work is counted in steps, never in time."""

from fractions import Fraction

# What it costs to believe each thing of a turn's output. Only the order of the sums matters, and
# no cost is a number of points.
# The right values, in words that the program is known to use, or nearly the handout's.
KNOWN_WORDS = 1
# The right values in words never seen before. A line that shows nothing may be left out as cheaply.
NEW_WORDS = 8
# Any text passes for a line with no value, so it is worth little more than an extra line. Up to
# `NEW_WORDS` comes off for the handout's words that it keeps.
ANY_WORDS = 12
EXTRA_LINE = 14
# The cheapest fault. If the other branch gives just what was printed, that is seldom chance.
WRONG_TURN = 15
# Added if no value bears the turn out. It stays below a wrong value and a missing line, so a loop
# that is one row short is the loop's fault.
DOUBT = 9
# Added to the cost of its words, for a choice of the program's that is not allowed.
UNMET = 18
# Another step's words, where this step has never been seen in words of its own.
BORROWED_WORDS = 22
WRONG_VALUE = 25
# A line that nothing ties to its step must still beat a missing line plus an extra one.
WRONG_VALUE_IN_NEW_WORDS = 27
# Above one wrong turn and below two, so that it is believed only once the secret has come out.
OUT_OF_RANGE = 25
# As dear as a missing line: to pass over a line of the handout's is never the easy way out.
MISSING_LINE = EXTRA_KNOWN_LINE = NOT_ENDED = 26
# Above a wrong turn, which explains the same line and keeps the model in step.
STRAY_LINE = ENDED = 30
# Below a missing line plus an extra one of the handout's. The run ends at a wrong prompt.
WRONG_LINE = 44
# Just within the margin of borrowed words. Only the next turn tells the two apart.
MISSING_PROMPT = 28
# Added for a line that is joined or split, and for more or fewer numbers than are due.
LAYOUT = 6
OTHER_COUNT = 9
# The most that is added as a text gets further from the one due. It only settles near ties.
DISTANCE = 3

# Readings this much dearer than the best are carried into the next turn, which may bear them out.
# So a missing line is kept beside the wrong turn that skips it. They are dropped when far behind.
MARGIN = 7
FAR_BEHIND = OUT_OF_RANGE + MARGIN
# The band of the search. Of the readings that have one step due at one place in the output, so
# many go on, and one more for each hidden choice. None does that is dearer than the best there
# by one more than so many times `BAND_WIDTH`, long gaps apart. Twice as many are carried into the
# next turn.
BAND = 4
BAND_WIDTH = 17
# A program that has taken this many steps of the search is followed on the narrowest band, which
# has room for one fault at a time, so that it still gets all its runs.
WORK_FOR_A_PROGRAM = 15_000
# Steps of the model in one turn. So many are taken where a game begins with hundreds of hidden
# outcomes. A faulty run ends at its second such game, which would show the same at great cost.
WORK_OF_A_NEW_SECRET = 1200
# Steps of the search, enough for a table of a thousand wrong rows. Past that, a run is lost.
WORK_FOR_A_TURN = 30_000
# After this many lines in a row that are not due, only the end of the turn is read.
FLOOD = 40
# Characters. Text that is this much longer than a line that is due is not searched for its values.
LONGEST_LINE = 400
# Bytes. It is far more than a search for the draws in a file can fit.
LONGEST_DRAWN_FILE = 1_000_000
# After so many readings of lines in one turn, a line is cut or continued only if it starts as due.
READINGS = 300
# Of the ways to find a line's values, to cut it, or to word a step, only so many are tried.
WAYS = 16

# The options of one `secret`. Each is followed until the output rules it out.
OPTIONS = 5000
# Earlier choices that are still open, times the options of a new one. So many arise only where a
# new game begins, and then the earlier choices no longer matter.
PAIRS_OF_CHOICES = 2000
# A dialogue that takes this many steps in one turn is taken to have an endless loop.
STEPS_A_TURN = 10_000
# A run ends once the program has been followed against the model this often, or has taken this many
# faulty turns in a row with nothing to know it by.
OFF_COURSE = 16
SENSELESS_TURNS = 3
# Each time round a loop may be a whole game, so it ends sooner if a loop is what goes wrong.
EXTRA_ROUNDS = 2
# Runs played again to find out whether a prompt is the program's own question. A run that has
# had its share tries no further prompt: it may have lost its way for another reason.
TRIALS, TRIALS_OF_A_RUN = 36, 8
# Further cases that must agree before such a question, or a rarer wording, is believed.
CONFIRMATIONS = 3
# If so many runs have not shown what a program's own hints mean, unfinished games are believed.
RUNS_TO_GUESS_AT_HINTS = 16
# A search for draws may miss them, so to fail on this share of the runs proves nothing.
MISSES = 0.05
# A program that prints the same in so many unlike runs, and is mostly wrong, is played no more.
RUNS_OF_A_RECITER = 24
# A branch that is 1 in 36 is missed by so many runs less than once in 10⁹.
RUNS_FOR_A_RARE_RULE = 750
# Where the rule has been seen in another branch, no points hang on a miss.
RUNS_FOR_A_RARE_LINE = 150

# A whole number so many times larger than the one due is not carried forward: the model might never
# finish a sum with it.
FAR_OFF = 100_000
# As a share of a margin: a float that lies halfway may have been rounded either way.
FLOAT_ERROR = Fraction(1, 10**6)

# By difflib's ratio, a phrase of the solution's with a letter or two amiss is still that phrase.
MISSPELT = 0.9
# Words announce an outcome only if they come with any other at less than this share of the rate.
TELLING = 0.75
# A pattern among the runs counts only if chance would give it less often than this. One that the
# spec's author named beforehand is the only one looked at, so it needs less.
CHANCE = 1e-3
CHANCE_OF_A_HINT = 0.05
# A program that has taken another branch is expected to go wrong again. A fault that comes only
# then is more often that one's doing than a rare mistake of its own.
CHANCE_AFTER_A_DETOUR = 0.2
