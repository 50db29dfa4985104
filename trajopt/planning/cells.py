"""Hashing the cells of a grid of poses, for the searches that visit each cell once."""

from trajopt.core.jit import kernel

# The modulus and multiplier of Park and Miller's generator, and a prime that parts the indices.
MODULUS, MULTIPLIER, SPACING = 2_147_483_647, 48_271, 1_000_003


@kernel
def cell_hash(layer: int, indices: tuple[int, int, int]) -> int:
    """A number in [0, 2³¹) for a cell. `layer` tells grids apart, such as one for each gear."""
    key = layer
    for index in indices:
        key = (key * SPACING + index) % MODULUS * MULTIPLIER % MODULUS
    return key
