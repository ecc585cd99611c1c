"""Numbers with their nouns."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number and its noun, as "1 die" or "3 dice"."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
