"""What stands in the scene, as users write it and as the algorithms see it."""
