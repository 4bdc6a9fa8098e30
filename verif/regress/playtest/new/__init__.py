"""Generates a Playtest project for existing RTL."""
