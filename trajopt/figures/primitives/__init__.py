"""The parts that figures are made of: cars, scenery, labels and views."""
