"""Reads and validates the TOML files that users write."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from .errors import UsageError
from .suggestions import format_suggestions


class StrictTomlModel(BaseModel):
    """A TOML table that rejects unknown keys."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _reject_unknown_keys(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                raise ValueError(f"unknown key '{key}'{format_suggestions(key, known)}")
        return data


T = TypeVar("T", bound=StrictTomlModel)


def read_toml(path: Path, schema: type[T]) -> T:
    try:
        return schema.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise UsageError(
            "\n".join(_format_validation_error(path, detail) for detail in error.errors())
        ) from None
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None


def _format_validation_error(path: Path, error: Any) -> str:
    key_path = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    return ": ".join(filter(None, [str(path), key_path, error["msg"].removeprefix("Value error, ")]))
