"""Parsed Docs as arrays: pronouns, mentions, paths and quotations; and the shared word lists."""
