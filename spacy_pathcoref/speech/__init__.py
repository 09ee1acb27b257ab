"""Quotations and turns, with the mentions that speak and are spoken to."""
