"""Guess the letter that best fits the neighbours of each blank.

FOLLOWERS lists, for each letter, what tends to come next, likeliest first.
"^" stands before a word and "$" after it. The lists come from wordlist.txt.
"""

ORDER = "eatirnolscudpmhgfybvwkxqjz"
LIVES = 6
TABLE = """
^:scpadretfimblhwo a:tlrnscdibpgmy b:leaoirus$ty c:oetahiurl$kc d:$eiuoarly
e:$rnsalcdtmexvp f:ioeauf$rlty g:$erhiauonlgy h:e$oaituyr i:notcslvmrgdaefbp j:uoea
k:$einya l:e$yialoutd m:eapi$omub n:$tedcgsaiov o:nrumlstwpodcvg$b p:reoal$piuth q:u
r:e$aiotyrsmdunc s:tei$suhopac t:$ieahroyult u:rnsltmeacipbgd v:eiao w:a$eihonrl
x:ptci$aeh y:$esom z:eayizo$l
"""
FOLLOWERS = dict(entry.split(":") for entry in TABLE.split())


def fit(left: str, right: str) -> float:
    """How well `right` follows `left`. A blank says little, so common letters win."""
    if left == "_":
        return 1 / (ORDER.find(right) + 6)
    if right == "_":
        return 0.1
    followers = FOLLOWERS[left]
    return 1 / (followers.index(right) + 3) if right in followers else 0.01


def best_letter(board: str, untried: list[str]) -> str:
    scores = dict.fromkeys(untried, 0.0)
    for left, middle, right in zip("^" + board, board, board[1:] + "$", strict=False):
        if middle == "_":
            for letter in untried:
                scores[letter] += fit(left, letter) * fit(letter, right)
    return max(untried, key=lambda letter: scores[letter])


def play(board: str) -> None:
    untried = list(ORDER)
    misses = 0
    while misses < LIVES and "_" in board:
        letter = best_letter(board, untried)
        untried.remove(letter)
        print(letter, flush=True)
        board = input()
        if letter not in board:
            misses += 1


while (first_board := input()) != "END":
    play(first_board)
