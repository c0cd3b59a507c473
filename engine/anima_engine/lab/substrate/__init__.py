"""Experiments on the always-on substrate, run by the kernel that ticks the companion."""
