"""Search trees, and the steps by which the planners grow and join them."""
