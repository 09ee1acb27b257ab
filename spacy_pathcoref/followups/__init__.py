"""What the anaphors of a conversation's newest turn stand for, given the turns before it."""
