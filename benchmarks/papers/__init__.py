"""The two papers' experiments, on the corpus. `make experiment NAME=...` runs one."""
