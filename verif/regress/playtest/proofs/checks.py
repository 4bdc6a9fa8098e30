"""The properties of a design, and the probes in the rewritten RTL that observe them."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from ..formal.sva.terms import Boolean, Property
from ..support.findings import SourceLocation

# An "escape" check is `A ##[m:n] B`. It fails if A is reachable, and no trace leads from there to B.
Role = Literal["assert", "assume", "cover", "escape"]
Channel = Literal["values", "disable", "enable"]
NodeKey = tuple[int, int, int, int]
SITE_NAME = "\0"  # Stands for the name of a site, until the site has one.


def get_node_key(node: Any) -> NodeKey:
    """Identifies a syntax node. Each macro expansion has a buffer of its own."""
    span = node.sourceRange
    return node.kind.value, span.start.buffer.id, span.start.offset, span.end.offset


def format_tag(site_name: str, channel: Channel) -> str:
    return f"@{site_name}:{channel}"


class Hole(msgspec.Struct, frozen=True):
    """A coverage point as Verilator names it. Points on one line with one comment are the same hole."""

    location: SourceLocation
    comment: str  # "if", "elsif", "else", "case", "state::A" or "state::A->B".

    @property
    def label(self) -> str:
        name = re.sub(r"\W+", "_", self.comment.rpartition(".")[2])
        return f"{name}_at_line_{self.location.line}"


@dataclass(frozen=True)
class SiteText:
    """What is added to one module member, for all instances of the module."""

    member: NodeKey
    declarations: str  # Before the member.
    processes: str = ""  # After the member.
    statement: NodeKey | None = None
    prefix: str = ""  # Before `statement`.


@dataclass(eq=False)
class Site:
    name: str  # Also of the marker variable, whose net identifies the instance.
    text: SiteText
    is_optional: bool  # Left out first, if Yosys rejects the design.
    rejection: str = ""  # Why Yosys cannot read it.


@dataclass(eq=False)
class Check:
    """One property in one instance."""

    scope: str  # The hierarchical path of its module or generate block.
    label: str
    location: SourceLocation
    role: Role = "assert"
    is_automatic: bool = False
    unsupported: str = ""  # Why it cannot be checked.
    site: Site | None = None
    term: Property = field(default_factory=lambda: Boolean(0))
    channels: tuple[Channel, ...] = ("values",)
    # "immediate" is checked whenever its statement executes, and "settled" once in each step.
    timing: Literal["concurrent", "immediate", "settled", "initial"] = "concurrent"
    has_marker: bool = True  # False in a package, which has no instances.
    may_be_unreachable: bool = False  # As `assert (0)` is meant to be.
    is_advisory: bool = False  # Its verdict does not change the exit status.
    is_reported_if_trivial: bool = True
    is_fsm_state: bool = False
    is_bus_rule: bool = False
    hole: Hole | None = None
    name: str = ""  # Unique in the design.
    description: str = ""  # What a failure means.

    @property
    def marker(self) -> str:
        """The path of the marker variable below the top module."""
        assert self.site
        return f"{self.scope}.{self.site.name}".partition(".")[2]
