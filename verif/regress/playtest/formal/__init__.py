"""Transition systems of netlists, and the engines that prove properties of them."""
