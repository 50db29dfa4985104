"""Parking while other cars arrive and leave: the lot, one run in it, and the study of many."""
