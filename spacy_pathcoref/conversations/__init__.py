"""`Conversation`: what it remembers, and how it resolves and gives each turn."""
