"""People's names as headers and speakers' labels write them."""


def in_spoken_order(name: str) -> str:
    """ "Berg, Karl" is Karl Berg, but "Acme, Inc." and "Ann Lee, PhD" stay."""
    last, comma, first = name.partition(", ")
    return f"{first} {last}" if comma and first.isalpha() and first.istitle() else name
