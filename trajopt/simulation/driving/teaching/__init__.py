"""Following the textbook manoeuvre by its cues, as a learner does."""
