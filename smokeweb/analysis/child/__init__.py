"""The code that runs inside child processes. It imports no Django and writes no storage."""
