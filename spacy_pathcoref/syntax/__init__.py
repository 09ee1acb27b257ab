"""Parsed Docs as arrays: pronouns, mentions, paths and quotations. All English lives here."""
