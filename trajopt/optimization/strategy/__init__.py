"""Which NLPs are solved: rounds in a trust region, for several manoeuvres and their variants."""
