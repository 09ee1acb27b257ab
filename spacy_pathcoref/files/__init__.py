"""Users' files: finding, opening and decoding them, and the texts that they hold."""
