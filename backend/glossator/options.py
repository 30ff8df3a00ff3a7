"""The settings that a manager chooses per project."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from glossator_models.errors import InputError


class ProjectOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    encoder: str | None = Field(default=None, description="Left empty, the first documents' language decides it.")
    precision: float = Field(default=0.8, ge=0, le=1, description="The share of suggestions that should be right.")
    blind_share: float = Field(default=0, ge=0, le=1, description="The share of documents served without suggestions.")
    double_share: float = Field(default=0, ge=0, le=1, description="The share of those served to two annotators.")
    review: bool = Field(default=True, description="Whether a companion project is kept stocked with review tasks.")
    pages_url: str | None = Field(default=None, description="Glossator's address as people's browsers reach it.")

    def changed(self, changes: Mapping[str, Any]) -> "ProjectOptions":
        """With those of `changes` that are not None."""
        given = {name: value for name, value in changes.items() if value is not None}
        try:
            return ProjectOptions(**{**self.model_dump(), **given})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{first['loc'][0]} is {first['input']!r}: {first['msg']}.") from error
