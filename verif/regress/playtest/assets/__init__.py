"""Converts PNG and WAV files to memory images."""
