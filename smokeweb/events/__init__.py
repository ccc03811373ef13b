"""Stored footage, the analyses of it, and what they found."""
