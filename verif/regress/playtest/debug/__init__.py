"""Debugs a failing run: waveform replay, stimulus shrinking, and comparison with a git revision."""
