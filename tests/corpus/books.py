"""Synthetic Project Gutenberg books."""

FIRST, LAST = "It began in the café.", "It ended at sea."
BODY = f"{FIRST}\n\nMuch happened.\n\n{LAST}"
LICENSE = "This file should be named x.txt. You may copy it under the Project Gutenberg-tm terms."
START = "*** START OF THE PROJECT GUTENBERG EBOOK X ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK X ***"
SMALL_PRINT = f"***START**THE SMALL PRINT!**START***\n{LICENSE}\n*END*THE SMALL PRINT! Ver.1*END*"


def make_book(body=BODY, header="Language: English"):
    return f"{header}\n\n{START}\n\n{body}\n\n{END}\n\n{LICENSE}\n"
