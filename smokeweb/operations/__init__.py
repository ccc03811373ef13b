"""Keeps an installation running: retention, backups, metrics and the system page."""
