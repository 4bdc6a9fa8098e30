"""Settings of ccache."""

from pathlib import Path


def get_ccache_environment(root: Path) -> dict[str, str]:
    """Returns variables that let ccache serve precompiled headers, and other checkouts of `root`."""
    sloppiness = "pch_defines,time_macros,include_file_mtime,include_file_ctime"
    return {"CCACHE_BASEDIR": str(root), "CCACHE_SLOPPINESS": sloppiness}
