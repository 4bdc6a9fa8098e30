"""Errors that are shown to the user as a message, each with its exit status."""


class PlaytestError(Exception):
    exit_status = 3


class UsageError(PlaytestError):
    """Bad usage or configuration."""

    exit_status = 2


class ToolError(PlaytestError):
    """A build or a tool failed."""
