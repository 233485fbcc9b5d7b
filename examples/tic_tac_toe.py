"""Every position in which a game of tic-tac-toe can end, and whether x, who starts, has won.

python examples/tic_tac_toe.py > tic-tac-toe.csv
"""

ROWS, COLUMNS = ("top", "middle", "bottom"), ("left", "centre", "right")
NAMES = [*(f"{row}_{column}" for row in ROWS for column in COLUMNS), "x_wins"]
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
BLANK = "b"


def has_won(board, player):
    return any(all(board[square] == player for square in line) for line in LINES)


def end_positions():
    """A row for each: the nine squares, then "yes" or "no"."""
    playing, ended = {BLANK * 9}, set()
    for player in "xoxoxoxox":
        reached = {
            board[:square] + player + board[square + 1 :]
            for board in playing
            for square in range(9)
            if board[square] == BLANK
        }
        ended |= {board for board in reached if has_won(board, player) or BLANK not in board}
        playing = reached - ended
    return [(*board, "yes" if has_won(board, "x") else "no") for board in sorted(ended)]


if __name__ == "__main__":
    for cells in [NAMES, *end_positions()]:
        print(*cells, sep=",")
