"""The base of everything that users write."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    """Frozen, with no unknown fields and no `nan` or `inf`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
