"""Dividing a pool into prizes. Every result is in whole minor units and sums exactly."""
